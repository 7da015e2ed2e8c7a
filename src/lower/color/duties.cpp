#include "lower/color/duties.hpp"

#include <tuple>

#include "lower/values.hpp"

namespace sinter::lowering {
namespace {

using ir::Topic;

void switch_off(Shader& shader, const char* name, std::optional<uint32_t> attachment = {}) {
  shader.add_duty({.topic = Topic::SwitchOff, .name = name, .attachment = attachment});
}

void note_device_equations(Shader& shader, const AttachmentPlan& plan,
                           LoweredState::Attachment& report) {
  const auto& equations = plan.device_equations;
  std::tie(report.src_color_blend_factor, report.dst_color_blend_factor, report.color_blend_op,
           report.src_alpha_blend_factor, report.dst_alpha_blend_factor, report.alpha_blend_op) =
      std::tuple_cat(equations);
  for (uint32_t field = 0; field < equations.size(); ++field) {
    if (equations[field] == plan.blend[field].value) continue;
    const bool is_op = field == BlendState::ColorOp || field == BlendState::AlphaOp;
    shader.add_duty({.topic = is_op ? Topic::BlendOp : Topic::BlendFactor,
                     .name = std::string(BlendState::name_of(field)),
                     .attachment = plan.index,
                     .value = equations[field]});
  }
}

}  // namespace

void note_switches(Shader& shader, const state::ColorOutput& state,
                   std::span<const AttachmentPlan> plans, bool has_unnamed_output) {
  if (state.alpha_to_coverage_enable) switch_off(shader, "alphaToCoverageEnable");
  if (state.alpha_to_one_enable) switch_off(shader, "alphaToOneEnable");
  // With a logic op, the device has all the attachments or none.
  if (!may_be_on(logic_op_enable_of(state)) || plans.empty() || plans.front().state.blend_on_device)
    return;
  if (has_unnamed_output) return shader.add_duty({.topic = Topic::LogicOpOffForAll});
  switch_off(shader, "logicOpEnable");
}

void note_attachment(Shader& shader, const AttachmentPlan& plan, LoweredState::Attachment& report) {
  if (plan.state.blend_on_device) {
    note_device_equations(shader, plan, report);
  } else if (plan.names_blending) {
    switch_off(shader, "blendEnable", plan.index);
  }
  const state::Integer& given = plan.blend[BlendState::WriteMask];
  // With a swizzle, this duty also keeps a second lowering from applying it again.
  if (report.color_write_mask != kRgba || !is_fixed(given) || given.value != kRgba ||
      !plan.map.is_identity()) {
    shader.add_duty({.topic = Topic::WriteMask,
                     .attachment = plan.index,
                     .color_write_mask = report.color_write_mask});
  }
  if (plan.view)
    shader.add_duty({.topic = Topic::Format, .name = plan.view->name(), .attachment = plan.index});
}

void note_constant_order(Shader& shader, const ChannelMap::Lanes& order, bool has_unnamed_output,
                         LoweredState& report) {
  if (order == ChannelMap::kInOrder) return;
  if (has_unnamed_output) {
    bad_state("blendConstants",
              "the device needs them in another order, so name every attachment that it blends, "
              "with blendOnDevice");
  }
  std::string letters;
  for (const uint32_t lane : ChannelMap::kInOrder) {
    letters += "RGBA"[order[lane]];
    report.blend_constant_swizzle[lane] = swizzle_of_lane(order[lane]);
  }
  shader.add_duty({.topic = Topic::BlendConstantOrder, .name = letters});
}

}  // namespace sinter::lowering
