#include "layer/emulation/blending.hpp"

#include "layer/emulation/destination_layout.hpp"

namespace sinter::layer {
namespace {

std::vector<Subpass::Color> colors_of(const Device& device,
                                      const VkGraphicsPipelineCreateInfo& info) {
  if (const auto render_pass = device.emulation.render_passes.find(info.renderPass)) {
    return render_pass->subpasses.at(info.subpass).colors;
  }
  std::vector<Subpass::Color> colors;
  if (const auto* rendering = find_in_chain<VkPipelineRenderingCreateInfo>(info.pNext)) {
    // Unless they are mapped otherwise, colour attachment i is input attachment i.
    for (std::uint32_t i = 0; i < rendering->colorAttachmentCount; ++i) {
      colors.push_back({.format = rendering->pColorAttachmentFormats[i], .input_index = i});
    }
  }
  return colors;
}

/// The device multiplies their coverage into alpha between the shader and blending.
bool has_smooth_lines(const VkGraphicsPipelineCreateInfo& info) {
  const auto* lines =
      find_in_chain<VkPipelineRasterizationLineStateCreateInfoEXT>(info.pRasterizationState->pNext);
  return lines != nullptr &&
         lines->lineRasterizationMode == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_EXT;
}

bool uses_factor(const VkPipelineColorBlendStateCreateInfo& blend, VkBlendFactor first,
                 VkBlendFactor last) {
  for (const auto& at : std::span(blend.pAttachments, blend.attachmentCount)) {
    for (const VkBlendFactor factor : {at.srcColorBlendFactor, at.dstColorBlendFactor,
                                       at.srcAlphaBlendFactor, at.dstAlphaBlendFactor}) {
      if (factor >= first && factor <= last) return true;
    }
  }
  return false;
}

bool uses_constants(const VkPipelineColorBlendStateCreateInfo& blend) {
  return uses_factor(blend, VK_BLEND_FACTOR_CONSTANT_COLOR,
                     VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA);
}

bool has_dynamic_constants(const VkGraphicsPipelineCreateInfo& info) {
  return uses_constants(*info.pColorBlendState) &&
         is_dynamic(info, VK_DYNAMIC_STATE_BLEND_CONSTANTS);
}

/// Clears the state that has no effect, since even that must be what the device has.
void drop_idle_state(std::span<const Subpass::Color> colors, bool has_fragment_shader,
                     Copies& copies, VkPipelineColorBlendStateCreateInfo& blend) {
  const auto attachments = copies.edit(blend.pAttachments, blend.attachmentCount);
  for (std::size_t i = 0; i < attachments.size(); ++i) {
    VkPipelineColorBlendAttachmentState& at = attachments[i];
    const bool is_used = i < colors.size() && colors[i].format != VK_FORMAT_UNDEFINED;
    // Without a shader the colours are undefined, and a logic op turns all blending off.
    if (!has_fragment_shader) at.colorWriteMask = 0;
    if (has_fragment_shader && is_used && at.blendEnable && !blend.logicOpEnable) continue;
    // A device may need an advanced op to be the same for every attachment.
    at = {.colorBlendOp = at.colorBlendOp,
          .alphaBlendOp = at.alphaBlendOp,
          .colorWriteMask = at.colorWriteMask};
  }
  if (!has_fragment_shader) blend.logicOpEnable = VK_FALSE;
}

state::Attachment describe(const VkPipelineColorBlendAttachmentState& blend, VkFormat format) {
  state::Attachment attachment = {.format = format, .color_write_mask = blend.colorWriteMask};
  if (!blend.blendEnable) return attachment;
  attachment.blend_enable = true;
  attachment.src_color_blend_factor = blend.srcColorBlendFactor;
  attachment.dst_color_blend_factor = blend.dstColorBlendFactor;
  attachment.color_blend_op = blend.colorBlendOp;
  attachment.src_alpha_blend_factor = blend.srcAlphaBlendFactor;
  attachment.dst_alpha_blend_factor = blend.dstAlphaBlendFactor;
  attachment.alpha_blend_op = blend.alphaBlendOp;
  return attachment;
}

/// What applies to all the attachments.
void describe_shared(const VkGraphicsPipelineCreateInfo& info, const Twin& twin, Job& job) {
  const VkPipelineColorBlendStateCreateInfo& blend = *info.pColorBlendState;
  const VkPipelineMultisampleStateCreateInfo& multisample = *info.pMultisampleState;
  state::ColorOutput& output = job.state.color_output;
  output.logic_op_enable = job.lowerings.logic_op;
  if (output.logic_op_enable) output.logic_op = blend.logicOp;
  output.rasterization_samples = multisample.rasterizationSamples;
  output.sample_shading_enable = multisample.sampleShadingEnable;
  // The device would take these from the first colour after it is blended.
  if (output.attachments[0]) {
    output.alpha_to_coverage_enable = multisample.alphaToCoverageEnable;
    output.alpha_to_one_enable = multisample.alphaToOneEnable;
  }

  if (has_dynamic_constants(info)) {
    output.blend_constants = {.from = state::Value::From::UniformBuffer,
                              .set = twin.gap.set,
                              .binding = twin.constants_binding()};
  } else if (uses_constants(blend)) {
    output.blend_constants.values.assign(blend.blendConstants, std::end(blend.blendConstants));
  }

  const auto* advanced = find_in_chain<VkPipelineColorBlendAdvancedStateCreateInfoEXT>(blend.pNext);
  output.src_premultiplied = advanced == nullptr || advanced->srcPremultiplied;
  output.dst_premultiplied = advanced == nullptr || advanced->dstPremultiplied;
  if (advanced != nullptr) output.blend_overlap = advanced->blendOverlap;
}

}  // namespace

void plan_blending(const Device& device, const Layout& layout, Copies& copies,
                   VkGraphicsPipelineCreateInfo& info, Job& job) {
  if (!may_rasterize(info) || info.pColorBlendState == nullptr) return;
  const std::vector<Subpass::Color> colors = colors_of(device, info);
  const auto is_unused = [](const Subpass::Color& color) {
    return color.format == VK_FORMAT_UNDEFINED;
  };
  if (std::ranges::all_of(colors, is_unused)) return;
  VkPipelineColorBlendStateCreateInfo& blend = copies.edit(info.pColorBlendState);
  const bool has_fragment_shader =
      std::ranges::count(job.shaders, VK_SHADER_STAGE_FRAGMENT_BIT, &Shader::stage) != 0;
  drop_idle_state(colors, has_fragment_shader, copies, blend);

  const Emulation& emulation = device.emulation;
  const bool has_logic_op = blend.logicOpEnable != VK_FALSE;
  const bool is_needed =
      has_logic_op ? emulation.lacks.logic_op
                   : emulation.lacks.blend && uses_factor(blend, VK_BLEND_FACTOR_SRC1_COLOR,
                                                          VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA);
  const bool is_forced = has_logic_op ? emulation.forces.logic_op : emulation.forces.blend;
  const Twin& twin = *layout.twin;
  const bool lacks_constants = has_dynamic_constants(info) && !twin.has_constants;
  if (!is_needed && (!is_forced || lacks_constants || has_smooth_lines(info))) return;
  if (lacks_constants) job.obstacle = "the device's limits leave no room for blend constants";

  state::ColorOutput output;
  for (std::uint32_t i = 0;
       i < std::min({count_of(colors), blend.attachmentCount, state::kMaxAttachments}); ++i) {
    if (is_unused(colors[i]) || !(has_logic_op || blend.pAttachments[i].blendEnable)) continue;
    state::Attachment& attachment =
        output.attachments[i].emplace(describe(blend.pAttachments[i], colors[i].format));
    if (i < twin.attachment_count && colors[i].input_index) {
      attachment.destination = {.set = twin.gap.set,
                                .binding = twin.gap.binding + i,
                                .input_attachment_index = colors[i].input_index};
    } else if (!is_needed) {
      return;
    }
  }
  if (std::ranges::none_of(output.attachments, [](const auto& at) { return at.has_value(); })) {
    return;
  }
  job.state.color_output = std::move(output);
  (has_logic_op ? job.lowerings.logic_op : job.lowerings.blend) = true;
  describe_shared(info, twin, job);
  for (Shader& shader : job.shaders) shader.gap = twin.gap;
}

void switch_off_blending(const Job& job, const Outcome& outcome, Copies& copies,
                         VkGraphicsPipelineCreateInfo& info, DrawNeeds& needs) {
  VkPipelineColorBlendStateCreateInfo& blend = copies.edit(info.pColorBlendState);
  blend.logicOpEnable = VK_FALSE;
  const auto attachments = copies.edit(blend.pAttachments, blend.attachmentCount);
  bool reads_attachments = false;
  for (std::size_t i = 0; i < attachments.size(); ++i) {
    attachments[i] = {.colorWriteMask = attachments[i].colorWriteMask};
    if (i >= state::kMaxAttachments || !outcome.state.attachments[i]) continue;
    attachments[i].colorWriteMask = outcome.state.attachments[i]->color_write_mask;
    reads_attachments |= outcome.state.attachments[i]->uses_destination;
  }

  const state::ColorOutput& output = job.state.color_output;
  VkPipelineMultisampleStateCreateInfo& multisample = copies.edit(info.pMultisampleState);
  if (output.alpha_to_coverage_enable) multisample.alphaToCoverageEnable = VK_FALSE;
  if (output.alpha_to_one_enable) multisample.alphaToOneEnable = VK_FALSE;

  needs.blend_constants = output.blend_constants.from == state::Value::From::UniformBuffer;
  if (reads_attachments) {
    blend.flags |=
        VK_PIPELINE_COLOR_BLEND_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_BIT_EXT;
  }
  // The shaders have the twin's binding numbers, even if they read nothing of the layer's.
  const Twin& twin = *needs.layout->twin;
  needs.destination_set = reads_attachments || needs.blend_constants || twin.moves_a_binding();
  if (needs.destination_set) info.layout = twin.object.get();
}

bool uses_second_source(const PipelineState& state) {
  return std::ranges::any_of(state.color_output.attachments, [](const auto& at) {
    return at && std::max({at->src_color_blend_factor, at->dst_color_blend_factor,
                           at->src_alpha_blend_factor, at->dst_alpha_blend_factor}) >=
                     VK_BLEND_FACTOR_SRC1_COLOR;
  });
}

}  // namespace sinter::layer
