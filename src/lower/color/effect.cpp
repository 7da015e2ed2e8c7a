#include "lower/color/effect.hpp"

#include <algorithm>

#include "lower/values.hpp"

namespace sinter::lowering {
namespace {

constexpr uint32_t kAnyBit = UINT32_MAX;

Condition is_weighed_alone(const Equation& equation, const Setting& whole, const Setting& dropped,
                           uint32_t subtraction) {
  return all_hold({equation.is<is_one>(whole), ~equation.is<is_not_zero>(dropped),
                   any_holds({equation.op.is(kBlendAdd), equation.op.is(subtraction)})});
}

Condition keeps(const Equation& e) {
  return is_weighed_alone(e, e.destination_factor, e.source_factor, kBlendReverseSubtract);
}

Condition replaces(const Equation& e) {
  return is_weighed_alone(e, e.source_factor, e.destination_factor, kBlendSubtract);
}

}  // namespace

void check_enumerant(const state::Integer& integer, std::string_view key, uint32_t count,
                     std::string_view type) {
  check_integer(integer, key);
  if (integer.value >= count) bad_state(key, integer.value, " is not a ", type);
}

std::string_view BlendState::name_of(uint32_t field) {
  constexpr std::array<std::string_view, FieldCount> kNames = {
      "srcColorBlendFactor", "dstColorBlendFactor",
      "colorBlendOp",        "srcAlphaBlendFactor",
      "dstAlphaBlendFactor", "alphaBlendOp",
      "blendEnable",         "colorWriteMask",
      "logicOpEnable",       "logicOp"};
  return kNames[field];
}

std::string key_of(uint32_t field, const std::string& key) {
  std::string whole = field < BlendState::LogicOpEnable ? key + "." : "";
  return whole.append(BlendState::name_of(field));
}

BlendState::BlendState(const state::ColorOutput& state, const state::Attachment& attachment,
                       const std::string& key)
    : integers_{
          either(attachment.src_color_blend_factor, attachment.dynamic_src_color_blend_factor),
          either(attachment.dst_color_blend_factor, attachment.dynamic_dst_color_blend_factor),
          either(attachment.color_blend_op, attachment.dynamic_color_blend_op),
          either(attachment.src_alpha_blend_factor, attachment.dynamic_src_alpha_blend_factor),
          either(attachment.dst_alpha_blend_factor, attachment.dynamic_dst_alpha_blend_factor),
          either(attachment.alpha_blend_op, attachment.dynamic_alpha_blend_op),
          either(attachment.blend_enable ? 1 : 0, attachment.dynamic_blend_enable),
          either(attachment.color_write_mask, attachment.dynamic_color_write_mask),
          logic_op_enable_of(state),
          either(state.logic_op, state.dynamic_logic_op)} {
  for (uint32_t field = first_dynamic(); field < FieldCount; ++field)
    check_integer(integers_[field], key_of(field, key));
  if (const uint32_t mask = integers_[WriteMask].value; mask > kRgba)
    bad_state(key_of(WriteMask, key), mask, " is not a VkColorComponentFlags");
  if (may_be_on(integers_[BlendEnable])) check_equations(key);
}

void BlendState::check_equations(const std::string& key) const {
  for (uint32_t field = 0; field < kEquationFields; ++field) {
    const uint32_t value = integers_[field].value;
    const bool is_op = field == ColorOp || field == AlphaOp;
    if (is_op ? value < kBlendOpCount || is_advanced(value) : value < kBlendFactorCount) continue;
    bad_state(key_of(field, key), value, " is not a ", is_op ? "VkBlendOp" : "VkBlendFactor");
  }
  const state::Integer& color = integers_[ColorOp];
  const state::Integer& alpha = integers_[AlphaOp];
  const auto is_fixed_advanced = [](const state::Integer& op) {
    return is_fixed(op) && is_advanced(op.value);
  };
  if ((is_fixed_advanced(color) || is_fixed_advanced(alpha)) &&
      (color.value != alpha.value || is_fixed(color) != is_fixed(alpha))) {
    bad_state(key_of(AlphaOp, key), "must equal colorBlendOp, as one of them is advanced");
  }
}

uint32_t BlendState::first_dynamic() const {
  return static_cast<uint32_t>(std::ranges::find_if_not(integers_, is_fixed) - integers_.begin());
}

// A logic op switches blending off even for the formats that it passes over.
void BlendState::settle(const Format& format) {
  if (format.is_integer() ||
      (may_be_on(integers_[LogicOpEnable]) && is_fixed(integers_[LogicOpEnable])))
    integers_[BlendEnable] = {};
  if (!may_be_on(integers_[BlendEnable]))
    std::fill_n(integers_.begin(), kEquationFields, state::Integer());
  if (format.is_float() || format.numeric == Numeric::Srgb ||
      !may_be_on(integers_[LogicOpEnable])) {
    integers_[LogicOp] = {.value = kLogicCopy};
    if (!may_be_on(integers_[BlendEnable])) integers_[LogicOpEnable] = {};
  }
}

Effect BlendState::effect(uint32_t components, Shader* shader, const std::string& key) const {
  const auto load = [&](Field field) {
    const state::Integer& integer = integers_[field];
    return is_fixed(integer) ? Setting(integer.value)
                             : load_integer(*shader, integer, key_of(field, key));
  };
  const Condition has_logic_op = load(LogicOpEnable).has_any(kAnyBit);
  const Condition blends = all_hold({load(BlendEnable).has_any(kAnyBit), ~has_logic_op});
  Effect effect = {.written = load(WriteMask) & components,
                   .logic_op = load(LogicOp) & (kLogicOpCount - 1),
                   .color = {load(SourceColor), load(DestinationColor), load(ColorOp)},
                   .alpha = {load(SourceAlpha), load(DestinationAlpha), load(AlphaOp), true}};
  Setting& written = effect.written;
  written = written.without(kRgba, all_hold({has_logic_op, effect.logic_op.is(kLogicNoOp)}));
  effect.uses_logic_op = all_hold({has_logic_op, ~effect.logic_op.is(kLogicCopy)});
  if (blends.never()) return effect;

  const auto applies = [&](const Equation& equation, uint32_t group) {
    written = written.without(group, all_hold({blends, keeps(equation)}));
    return all_hold({blends, written.has_any(group), ~replaces(equation)});
  };
  effect.blends_color = applies(effect.color, kRgb);
  effect.blends_alpha = applies(effect.alpha, kAlpha);
  return effect;
}

}  // namespace sinter::lowering
