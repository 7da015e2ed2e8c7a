#include "lower/color/plan.hpp"

#include <algorithm>
#include <bit>

#include "ir/decorations.hpp"
#include "lower/color/blend.hpp"

namespace sinter::lowering {
namespace {

using Read = state::Destination::Read;
using Combine = AttachmentPlan::Combine;

constexpr uint32_t kMaxSamples = 32;
constexpr uint32_t kCompareOpCount = 8;
constexpr uint32_t kOverlapCount = 3;

void check_range(std::string_view owner, std::string_view key, uint32_t value, uint32_t count,
                 std::string_view type) {
  if (value >= count) bad_state(std::string(owner).append(key), value, " is not a ", type);
}

void check_common(const state::ColorOutput& state) {
  if (!std::has_single_bit(state.rasterization_samples) ||
      state.rasterization_samples > kMaxSamples) {
    bad_state("rasterizationSamples", "must be 1, 2, 4, 8, 16 or 32");
  }
  check_range("", "logicOp", state.logic_op, kLogicOpCount, "VkLogicOp");
  check_range("", "blendOverlap", state.blend_overlap, kOverlapCount, "VkBlendOverlapEXT");
  if (state.alpha_test) {
    check_range("alphaTest", ".compareOp", state.alpha_test->compare_op, kCompareOpCount,
                "VkCompareOp");
  }
}

void check_equations(const std::string& key, const state::Attachment& a) {
  for (const auto& [name, factor] : {std::pair(".srcColorBlendFactor", a.src_color_blend_factor),
                                     std::pair(".dstColorBlendFactor", a.dst_color_blend_factor),
                                     std::pair(".srcAlphaBlendFactor", a.src_alpha_blend_factor),
                                     std::pair(".dstAlphaBlendFactor", a.dst_alpha_blend_factor)}) {
    check_range(key, name, factor, kBlendFactorCount, "VkBlendFactor");
  }
  if (!is_advanced(a.color_blend_op) && !is_advanced(a.alpha_blend_op)) {
    check_range(key, ".colorBlendOp", a.color_blend_op, kBlendOpCount, "VkBlendOp");
    check_range(key, ".alphaBlendOp", a.alpha_blend_op, kBlendOpCount, "VkBlendOp");
  } else if (a.color_blend_op != a.alpha_blend_op) {
    bad_state(key + ".alphaBlendOp", "must equal colorBlendOp, as one of them is advanced");
  }
}

void choose_formats(AttachmentPlan& plan) {
  const std::string format_key = plan.key + ".format";
  const Format& format = plan.format = format_of(plan.state.format, format_key);
  if (format.is_scaled())
    bad_state(format_key, format.name(), " is SCALED, so it cannot be rendered to");
  if (plan.state.view_format != 0) {
    const std::string view_key = plan.key + ".viewFormat";
    const Format& view = plan.view.emplace(view_of(format, plan.state.view_format, view_key));
    if (view.size() != format.size())
      bad_state(view_key, view.name(), " is larger than ", format.name());
  } else if (format.id >= kFirstOwnFormat) {
    bad_state(format_key, "Vulkan has no ", format.name(), ", so it needs a viewFormat");
  } else if (format.numeric == Numeric::Srgb && plan.is_storage()) {
    bad_state(format_key, "a storage image cannot be sRGB, so ", format.name(),
              " needs a viewFormat");
  }
}

AttachmentPlan plan_attachment(const state::ColorOutput& state, uint32_t index,
                               const state::Attachment& attachment) {
  AttachmentPlan plan{
      .index = index, .key = "attachments[" + std::to_string(index) + "]", .state = attachment};
  choose_formats(plan);
  if (attachment.destination && attachment.destination->read > Read::SampledCopy)
    bad_state(plan.key + ".destination.read", "is no way to read");
  check_range(plan.key, ".colorWriteMask", attachment.color_write_mask, kRgba + 1,
              "VkColorComponentFlags");
  if (attachment.blend_enable) check_equations(plan.key, attachment);
  plan.channels = plan.format.channel_mask() & (attachment.padding_alpha ? kRgb : kRgba);
  plan.written = plan.channels & attachment.color_write_mask;
  if (!state.color_write_enables.empty()) {
    if (index >= state.color_write_enables.size())
      bad_state("colorWriteEnables", "has nothing for ", plan.key);
    if (!state.color_write_enables[index]) plan.written = 0;
  }

  // A logic op switches blending off even for the formats that it passes over.
  if (state.logic_op_enable) {
    if (plan.format.is_float() || plan.format.numeric == Numeric::Srgb) return plan;
    if (state.logic_op == kLogicOpNoOp) plan.written = 0;
    if (state.logic_op != kLogicOpCopy) plan.combine = Combine::LogicOp;
  } else if (attachment.blend_enable && !plan.format.is_integer()) {
    plan.written &= ~kept_channels(attachment);
    if ((plan.written & ~replaced_channels(attachment)) != 0) plan.combine = Combine::Blend;
  }
  return plan;
}

void check_bindings(Shaders shaders, std::span<const AttachmentPlan> plans) {
  for (const AttachmentPlan& plan : plans) {
    if (!plan.state.destination) continue;
    const state::Destination& own = *plan.state.destination;
    const std::string key = plan.key + ".destination.binding";
    for (Shader& shader : shaders) shader.check_free(key, {own.set, own.binding});
    for (const AttachmentPlan& earlier : std::span(plans.data(), &plan)) {
      const std::optional<state::Destination>& other = earlier.state.destination;
      if (other && other->set == own.set && other->binding == own.binding) {
        bad_state(key, Binding{own.set, own.binding}.text(), " is taken by ", earlier.key);
      }
    }
  }
}

void number_input_attachments(const ir::Module& module, std::span<AttachmentPlan> plans) {
  /// Each first index, and the one past the last.
  std::vector<std::pair<uint64_t, uint64_t>> taken;
  for (const ir::Value value : module.insts(ir::Section::Globals)) {
    const auto first =
        ir::decoration_value(module, value, grammar::Decoration::InputAttachmentIndex);
    if (!first) continue;
    const uint64_t count = ir::member_count(module, ir::pointee_of(module, value)).value_or(1);
    taken.emplace_back(*first, *first + count);
  }
  // Those that were chosen go first, so that no default takes their place.
  for (const bool is_chosen : {true, false}) {
    for (AttachmentPlan& plan : plans) {
      std::optional<state::Destination>& destination = plan.state.destination;
      if (!destination || destination->read != Read::InputAttachment ||
          destination->input_attachment_index.has_value() != is_chosen) {
        continue;
      }
      uint64_t index = destination->input_attachment_index.value_or(0);
      std::ranges::sort(taken);
      for (const auto& [first, end] : taken) {
        if (index < first || index >= end) continue;
        if (is_chosen)
          bad_state(plan.key + ".destination.inputAttachmentIndex", index, " is taken");
        index = end;
      }
      taken.emplace_back(index, index + 1);
      destination->input_attachment_index = static_cast<uint32_t>(index);
    }
  }
}

}  // namespace

std::vector<AttachmentPlan> plan_attachments(Shaders shaders, const state::ColorOutput& state) {
  check_common(state);
  std::vector<AttachmentPlan> plans;
  for (uint32_t i = 0; i < state::kMaxAttachments; ++i) {
    if (const auto& attachment = state.attachments[i])
      plans.push_back(plan_attachment(state, i, *attachment));
  }
  check_bindings(shaders, plans);
  if (!shaders.empty()) number_input_attachments(shaders.back().module(), plans);
  return plans;
}

}  // namespace sinter::lowering
