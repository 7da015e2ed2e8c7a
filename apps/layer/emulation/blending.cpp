#include "layer/emulation/blending.hpp"

namespace sinter::layer {
namespace {

std::vector<Subpass::Color> colors_of(const Device& device,
                                      const VkGraphicsPipelineCreateInfo& info) {
  if (const auto render_pass = device.emulation.render_passes.find(info.renderPass)) {
    return render_pass->at(info.subpass).colors;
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

state::Attachment describe(const VkPipelineColorBlendAttachmentState& blend, VkFormat format,
                           bool blends) {
  state::Attachment attachment = {.format = format, .color_write_mask = blend.colorWriteMask};
  if (!blends) return attachment;
  attachment.blend_enable = true;
  attachment.src_color_blend_factor = blend.srcColorBlendFactor;
  attachment.dst_color_blend_factor = blend.dstColorBlendFactor;
  attachment.color_blend_op = blend.colorBlendOp;
  attachment.src_alpha_blend_factor = blend.srcAlphaBlendFactor;
  attachment.dst_alpha_blend_factor = blend.dstAlphaBlendFactor;
  attachment.alpha_blend_op = blend.alphaBlendOp;
  return attachment;
}

bool uses_factor(const PipelineState& state, std::uint32_t first, std::uint32_t last) {
  for (const std::optional<state::Attachment>& at : state.color_output.attachments) {
    if (!at) continue;
    for (const std::uint32_t factor : {at->src_color_blend_factor, at->dst_color_blend_factor,
                                       at->src_alpha_blend_factor, at->dst_alpha_blend_factor}) {
      if (factor >= first && factor <= last) return true;
    }
  }
  return false;
}

bool uses_constants(const PipelineState& state) {
  return uses_factor(state, VK_BLEND_FACTOR_CONSTANT_COLOR,
                     VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA);
}

/// What applies to all the attachments.
void describe_shared(const VkGraphicsPipelineCreateInfo& info, std::uint32_t set, Job& job) {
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

  if (uses_constants(job.state) && is_dynamic(info, VK_DYNAMIC_STATE_BLEND_CONSTANTS)) {
    output.blend_constants = {
        .from = state::Value::From::UniformBuffer, .set = set, .binding = kBlendConstantsBinding};
  } else if (uses_constants(job.state)) {
    output.blend_constants.values.assign(blend.blendConstants, std::end(blend.blendConstants));
  }

  const auto* advanced = find_in_chain<VkPipelineColorBlendAdvancedStateCreateInfoEXT>(blend.pNext);
  output.src_premultiplied = advanced == nullptr || advanced->srcPremultiplied;
  output.dst_premultiplied = advanced == nullptr || advanced->dstPremultiplied;
  if (advanced != nullptr) output.blend_overlap = advanced->blendOverlap;
}

}  // namespace

bool plan_blending(const Device& device, const VkGraphicsPipelineCreateInfo& info,
                   const Layout& layout, Job& job) {
  if (!may_rasterize(info) || info.pColorBlendState == nullptr) return false;
  const std::vector<Subpass::Color> colors = colors_of(device, info);
  const auto is_unused = [](const Subpass::Color& color) {
    return color.format == VK_FORMAT_UNDEFINED;
  };
  if (std::ranges::all_of(colors, is_unused)) return false;
  // Without a fragment shader the colours are undefined, blended or not.
  if (std::ranges::count(job.shaders, VK_SHADER_STAGE_FRAGMENT_BIT, &Shader::stage) == 0) {
    return true;
  }

  const Lowerings& lowers = device.emulation.lowers;
  const VkPipelineColorBlendStateCreateInfo& blend = *info.pColorBlendState;
  const std::uint32_t set = count_of(layout.sets);
  for (std::uint32_t i = 0; i < std::min(count_of(colors), blend.attachmentCount); ++i) {
    // A logic op turns all blending off.
    const bool blends = lowers.blend && !blend.logicOpEnable && blend.pAttachments[i].blendEnable;
    const bool has_logic_op = lowers.logic_op && blend.logicOpEnable;
    if (colors[i].format == VK_FORMAT_UNDEFINED || (!blends && !has_logic_op)) continue;
    job.lowerings.blend |= blends;
    job.lowerings.logic_op |= has_logic_op;
    state::Attachment attachment = describe(blend.pAttachments[i], colors[i].format, blends);
    attachment.destination = {
        .set = set, .binding = i, .input_attachment_index = colors[i].input_index};
    if (i < state::kMaxAttachments) job.state.color_output.attachments[i] = attachment;
    if (i >= layout.destination_count || !colors[i].input_index) {
      job.obstacle = "the device's limits leave no room to read attachment " + std::to_string(i);
    }
  }
  if (!job.lowerings.reads_destination()) return true;
  if (has_smooth_lines(info)) job.obstacle = "a shader cannot blend smooth lines";
  describe_shared(info, set, job);
  return true;
}

void switch_off_blending(const Device& device, const Job& job, const Outcome& outcome,
                         Copies& copies, VkGraphicsPipelineCreateInfo& info, DrawNeeds& needs) {
  const Lowerings& lowers = device.emulation.lowers;
  VkPipelineColorBlendStateCreateInfo& blend = copies.edit(info.pColorBlendState);
  const bool had_logic_op = lowers.logic_op && std::exchange(blend.logicOpEnable, VK_FALSE);
  const auto attachments = copies.edit(blend.pAttachments, blend.attachmentCount);
  for (std::size_t i = 0; i < attachments.size(); ++i) {
    // Even factors that are not used must be ones that the device has.
    if (lowers.blend || had_logic_op) {
      attachments[i] = {.colorWriteMask = attachments[i].colorWriteMask};
    }
    if (i >= state::kMaxAttachments || !outcome.state.attachments[i]) continue;
    attachments[i].colorWriteMask = outcome.state.attachments[i]->color_write_mask;
    needs.destinations |= outcome.state.attachments[i]->uses_destination;
  }

  const state::ColorOutput& output = job.state.color_output;
  VkPipelineMultisampleStateCreateInfo& multisample = copies.edit(info.pMultisampleState);
  if (output.alpha_to_coverage_enable) multisample.alphaToCoverageEnable = VK_FALSE;
  if (output.alpha_to_one_enable) multisample.alphaToOneEnable = VK_FALSE;

  needs.blend_constants = output.blend_constants.from == state::Value::From::UniformBuffer;
  if (needs.destinations) {
    blend.flags |=
        VK_PIPELINE_COLOR_BLEND_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_BIT_EXT;
  }
  if (needs.destinations || needs.blend_constants) info.layout = needs.layout->extended.get();
}

bool uses_second_source(const PipelineState& state) {
  return uses_factor(state, VK_BLEND_FACTOR_SRC1_COLOR, VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA);
}

}  // namespace sinter::layer
