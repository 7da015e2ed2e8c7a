#include "lower/color/plan.hpp"

#include <algorithm>
#include <bit>

#include "ir/decorations.hpp"
#include "lower/values.hpp"

namespace sinter::lowering {
namespace {

using Read = state::Destination::Read;

constexpr uint32_t kMaxSamples = 32;
constexpr uint32_t kCompareOpCount = 8;
constexpr uint32_t kOverlapCount = 3;

void check_common(const state::ColorOutput& state) {
  if (!std::has_single_bit(state.rasterization_samples) ||
      state.rasterization_samples > kMaxSamples) {
    bad_state("rasterizationSamples", "must be 1, 2, 4, 8, 16 or 32");
  }
  check_enumerant(either(state.logic_op, state.dynamic_logic_op), "logicOp", kLogicOpCount,
                  "VkLogicOp");
  check_enumerant({.value = state.blend_overlap}, "blendOverlap", kOverlapCount,
                  "VkBlendOverlapEXT");
  if (state.alpha_test) {
    check_enumerant(either(state.alpha_test->compare_op, state.dynamic_alpha_compare_op),
                    "alphaTest.compareOp", kCompareOpCount, "VkCompareOp");
  } else if (state.dynamic_alpha_compare_op) {
    bad_state("alphaTest", "is missing, but its compare op is given");
  }
  for (const uint32_t op : state.advanced_blend_ops) {
    if (!is_advanced(op)) bad_state("advancedBlendOps", op, " is not an advanced VkBlendOp");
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

void check_for_device(const AttachmentPlan& plan) {
  if (plan.blend.is_dynamic()) {
    bad_state(key_of(plan.blend.first_dynamic(), plan.key), "must be fixed, as ", plan.key,
              " has blendOnDevice");
  }
  if (plan.view || plan.state.destination)
    bad_state(plan.key + ".blendOnDevice", "cannot go with a viewFormat or a destination");
}

void check_for_run_time(const state::ColorOutput& state, const AttachmentPlan& plan) {
  if (!plan.state.destination) {
    bad_state(plan.key + ".destination", "is missing, but ",
              key_of(plan.blend.first_dynamic(), plan.key), " comes at run time");
  }
  const state::Integer& op = plan.blend[BlendState::ColorOp];
  if (is_fixed(op) || !is_advanced(op.value)) return;
  if (is_fixed(plan.blend[BlendState::AlphaOp]) ||
      std::ranges::count(state.advanced_blend_ops, op.value) == 0) {
    bad_state(
        key_of(BlendState::ColorOp, plan.key),
        "an advanced default must be among advancedBlendOps, with alphaBlendOp at run time too");
  }
}

AttachmentPlan plan_attachment(const state::ColorOutput& state, uint32_t index,
                               const state::Attachment& attachment) {
  std::string key = "attachments[";
  key.append(std::to_string(index)).append("]");
  AttachmentPlan plan{
      .index = index, .key = key, .state = attachment, .blend = {state, attachment, key}};
  plan.names_blending = may_be_on(plan.blend[BlendState::BlendEnable]);
  choose_formats(plan);
  if (attachment.destination && attachment.destination->read > Read::SampledCopy)
    bad_state(key + ".destination.read", "is no way to read");
  if (attachment.blend_on_device) check_for_device(plan);
  plan.blend.settle(plan.format);
  plan.map = {attachment.swizzle,
              plan.format.channel_mask() & (attachment.padding_alpha ? kRgb : kRgba), key};
  plan.components = plan.map.components();
  if (plan.format.has_shared_exponent() && plan.map.channels_of(kRgba) != kRgb)
    bad_state(key + ".swizzle", "must read R, G and B, as they share an exponent");

  const state::Integer& mask = plan.blend[BlendState::WriteMask];
  plan.written = plan.components & (is_fixed(mask) ? mask.value : kRgba);
  if (!state.color_write_enables.empty()) {
    if (index >= state.color_write_enables.size())
      bad_state("colorWriteEnables", "has nothing for ", key);
    if (!state.color_write_enables[index]) plan.written = 0;
  }
  if (plan.written == 0 || attachment.blend_on_device) return plan;
  if (plan.blend.is_dynamic()) {
    check_for_run_time(state, plan);
  } else {
    plan.written =
        plan.effect.emplace(plan.blend.effect(plan.components, nullptr, key)).written.bits();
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
  plans.reserve(
      std::ranges::count_if(state.attachments, [](const auto& each) { return each.has_value(); }));
  for (uint32_t i = 0; i < state::kMaxAttachments; ++i) {
    if (const auto& attachment = state.attachments[i])
      plans.push_back(plan_attachment(state, i, *attachment));
  }
  check_bindings(shaders, plans);
  if (!shaders.empty()) number_input_attachments(shaders.back().module(), plans);
  return plans;
}

}  // namespace sinter::lowering
