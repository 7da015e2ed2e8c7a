// The state speaks of the shader's components, but the device blends the image's channels, with one
// equation for the first three and one for the last. So for each factor, this looks for one that
// gives the device the same number in every channel that is written:
//
//     alpha kept in red:   ONE_MINUS_DST_ALPHA in the alpha equation
//                          => ONE_MINUS_DST_COLOR in the colour equation

#include "lower/color/device_blend.hpp"

#include <algorithm>
#include <optional>

#include "lower/color/blend.hpp"

namespace sinter::lowering {
namespace {

using Lanes = ChannelMap::Lanes;

/// What the lanes of the operands hold: components of the sources and the constants, and channels
/// of the destination, as in `ChannelMap::reads`.
struct Operands {
  Lanes source;
  Lanes constants;
  Lanes destination;
};

/// The number that a factor stands for.
struct Weight {
  Factor::Of of = Factor::Of::Zero;
  bool is_one_minus = false;
  uint32_t component = 0;
  uint32_t channel = 0;

  bool operator==(const Weight&) const = default;
};

class DevicePlanner {
 public:
  DevicePlanner(AttachmentPlan& plan, const Lanes& constants)
      : plan_(plan),
        wanted_{ChannelMap::kInOrder, ChannelMap::kInOrder, plan.map.reads()},
        given_{plan.map.writes(), constants,
               ChannelMap({}, plan.format.channel_mask(), plan.key).reads()} {}

  /// Returns the first field of the state that the device cannot follow.
  std::optional<uint32_t> run() {
    for (uint32_t field = 0; field < BlendState::kEquationFields; ++field)
      plan_.device_equations[field] = plan_.blend[field].value;
    if (!may_be_on(plan_.blend[BlendState::BlendEnable]) || plan_.written == 0) return {};
    if (const uint32_t op = plan_.blend[BlendState::ColorOp].value; is_advanced(op)) {
      const bool has_own_alpha = given_.source[3] == 3 &&
                                 given_.destination[3] == wanted_.destination[3] &&
                                 (plan_.map.channels_of(kAlpha) & kRgb) == 0;
      if (has_own_alpha && (plan_.map.is_identity() || is_separable(op))) return {};
      return BlendState::ColorOp;
    }
    const std::optional<uint32_t> fault = find_equation(kRgb, BlendState::SourceColor);
    return fault ? fault : find_equation(kAlpha, BlendState::SourceAlpha);
  }

 private:
  // The fields of an equation, from its first.
  static constexpr uint32_t kOp = BlendState::ColorOp;

  /// The first field of the equation that the state has for what `channel` stores.
  uint32_t equation_of(uint32_t channel) const {
    return plan_.map.writes()[channel] == 3 ? BlendState::SourceAlpha : BlendState::SourceColor;
  }

  Weight weight_of(uint32_t number, uint32_t lane, const Operands& operands) const {
    using enum Factor::Of;
    const Factor factor = lane == 3 ? in_alpha(kFactors[number]) : kFactors[number];
    if (factor.is_alpha) lane = 3;
    if (factor.of == Zero) return {Zero, factor.is_one_minus};
    if (factor.of == Saturation) {
      const bool is_never_negative = !plan_.format.is_float() && !plan_.format.is_signed();
      if (is_never_negative && operands.destination[3] == ChannelMap::kReadsOne) return {};
      return {Saturation, false, operands.source[3], operands.destination[3]};
    }
    if (factor.of != Destination)
      return {factor.of, factor.is_one_minus,
              (factor.of == Constants ? operands.constants : operands.source)[lane]};
    const uint32_t channel = operands.destination[lane];
    if (channel < ChannelMap::kReadsZero) return {Destination, factor.is_one_minus, 0, channel};
    return {Zero, factor.is_one_minus != (channel == ChannelMap::kReadsOne)};
  }

  std::optional<uint32_t> find_equation(uint32_t group, uint32_t first_field) {
    InlineVector<uint32_t, 3> channels;
    for (const uint32_t channel : ChannelMap::kInOrder) {
      if ((group >> channel & 1) != 0 && (plan_.map.flag_of(channel) & plan_.written) != 0)
        channels.push_back(channel);
    }
    if (channels.empty()) return {};
    const uint32_t own = equation_of(channels[0]);
    const uint32_t op = plan_.device_equations[first_field + kOp] = plan_.blend[own + kOp].value;
    for (const uint32_t channel : channels) {
      if (plan_.blend[equation_of(channel) + kOp].value != op) return BlendState::AlphaOp;
    }
    for (uint32_t side = 0; side < kOp && op != kBlendMin && op != kBlendMax; ++side) {
      const auto is_right = [&](uint32_t factor) {
        return std::ranges::all_of(channels, [&](uint32_t channel) {
          const uint32_t asked = plan_.blend[equation_of(channel) + side].value;
          return weight_of(factor, channel, given_) ==
                 weight_of(asked, plan_.map.writes()[channel], wanted_);
        });
      };
      uint32_t& factor = plan_.device_equations[first_field + side];
      for (uint32_t next = 0; !is_right(factor); factor = next++) {
        if (next == kBlendFactorCount) return own + side;
      }
    }
    return {};
  }

  AttachmentPlan& plan_;
  Operands wanted_;
  Operands given_;
};

}  // namespace

Lanes plan_device_blending(const state::ColorOutput& state, std::span<AttachmentPlan> plans) {
  const auto is_on_device = [](const AttachmentPlan& plan) { return plan.state.blend_on_device; };
  const auto first = std::ranges::find_if(plans, is_on_device);
  if (first == plans.end()) return ChannelMap::kInOrder;
  if (may_be_on(logic_op_enable_of(state)) && !std::ranges::all_of(plans, is_on_device)) {
    bad_state(first->key + ".blendOnDevice",
              "a pipeline has one logicOpEnable, so every attachment must have this, or none");
  }

  // The attachments share the constants.
  std::string fault;
  const auto suits_all = [&](const Lanes& order) {
    for (AttachmentPlan& plan : plans) {
      const auto field = is_on_device(plan) ? DevicePlanner(plan, order).run() : std::nullopt;
      if (!field) continue;
      fault = key_of(*field, plan.key);
      return false;
    }
    return true;
  };
  if (suits_all(ChannelMap::kInOrder)) return ChannelMap::kInOrder;
  for (const AttachmentPlan& plan : plans) {
    if (is_on_device(plan) && suits_all(plan.map.writes())) return plan.map.writes();
  }
  bad_state(fault,
            "no state of the device does this through the swizzle; give a destination in the place "
            "of blendOnDevice");
}

}  // namespace sinter::lowering
