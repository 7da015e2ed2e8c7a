// Blending works on colours and logic ops on codes. The device converts colours for its own
// formats, while a view holds codes, so each result is converted only if it is of the other kind.
// Blending also works on the shader's components, and all that follows on the image's channels.

#include "lower/color/attachment.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "lower/conversion.hpp"
#include "lower/values.hpp"

namespace sinter::lowering {
namespace {

class Combiner {
 public:
  Combiner(Shader& shader, const state::ColorOutput& state, const AttachmentPlan& plan,
           const LazyTerm& read_texel)
      : shader_(shader),
        state_(state),
        plan_(plan),
        format_(plan.format),
        read_texel_(read_texel),
        effect_(plan.effect ? *plan.effect
                            : plan.blend.effect(plan.components, &shader, plan.key)) {}

  Term texel(const Term& source, const Term& second_source) const {
    // Ahead of the branches, as more than one may need it.
    if (plan_.blend.is_dynamic()) read_texel_();
    const Term unblended = plan_.map.to_channels(source);
    const Term color = branch(
        any_holds({effect_.blends_color, effect_.blends_alpha}),
        [&] { return plan_.map.to_channels(blended(source, second_source)); }, unblended);
    // Where there is a logic op nothing is blended, so it gets the codes of the source.
    const LazyTerm codes([&] { return encode(format_, color); });
    if (!plan_.view) {
      const auto logic = [&] { return decode(format_, logic_codes(codes)); };
      return merged_color(branch(effect_.uses_logic_op, logic, color));
    }
    // Channels that share an exponent have no bits of their own.
    if (format_.has_shared_exponent()) {
      return pad_color(repack(format_, *plan_.view, encode(format_, merged_color(color))));
    }
    if (effect_.uses_logic_op.always()) return texel_of_codes(logic_codes(codes));
    const Term plain = codes();
    return texel_of_codes(branch(
        effect_.uses_logic_op, [&] { return logic_codes(codes); }, plain));
  }

 private:
  Term old_codes() const {
    if (!plan_.view) return encode_in_range(format_, read_texel_());
    return repack(*plan_.view, format_, read_texel_().slice(0, plan_.view->count));
  }

  Term old_color() const { return plan_.view ? decode(format_, old_codes()) : read_texel_(); }

  Term logic_codes(const LazyTerm& source) const {
    const Term full = full_codes(shader_.builder(), format_);
    return logic_op(effect_.logic_op, source, LazyTerm([&] { return old_codes(); }), full);
  }

  Term clamped(const Term& color) const {
    if (format_.is_float()) return color;
    const double low = format_.is_signed() ? -1 : 0;
    // A constant alpha must stay one, as it may settle a factor.
    if (!ir::is_constant(shader_.module()[color[3].value()])) return clamp(color, low, 1);
    return join({clamp(color.slice(0, 3), low, 1), clamp(color[3], low, 1)});
  }

  Term blended(const Term& source, const Term& second_source) const {
    const auto constants = [&] {
      return clamped(load_value(shader_, state_.blend_constants, "blendConstants", 0, 4));
    };
    const BlendInputs inputs{
        .numeric = format_.numeric,
        .has_alpha = plan_.map.reads()[3] != ChannelMap::kReadsOne,
        .has_destination = plan_.state.destination.has_value(),
        .unclamped = source,
        .source = LazyTerm([&] { return clamped(source); }),
        .second_source = LazyTerm([&] { return clamped(second_source); }),
        .constants = LazyTerm(constants),
        .destination = LazyTerm([&] { return plan_.map.to_components(old_color()); })};
    const Setting& op = effect_.color.op;
    if (op.is_fixed() && is_advanced(op.bits())) return blend_advanced(inputs, op.bits(), state_);
    Term result = blend(inputs, effect_, state_.clamp_blend_factors);
    if (op.is_fixed() || effect_.alpha.op.is_fixed()) return result;
    // Outside the branches, so that each can see them.
    inputs.source();
    inputs.destination();
    for (uint32_t each = kFirstAdvancedOp; is_advanced(each); ++each) {
      if (std::ranges::count(state_.advanced_blend_ops, each) == 0) continue;
      result = branch(
          op.is(each), [&] { return blend_advanced(inputs, each, state_); }, result);
    }
    return result;
  }

  bool writes_all() const {
    return effect_.written.is_fixed() && effect_.written.bits() == plan_.components;
  }

  /// The lanes stand for the channels from `first` on.
  Term merge(const Term& fresh, const Term& old, uint32_t first) const {
    const Setting& written = effect_.written;
    const uint32_t count = fresh.lanes();
    InlineVector<double, 4> flags;
    InlineVector<uint32_t, 4> picks;
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t flag = plan_.map.flag_of(first + i);
      flags.push_back(flag);
      picks.push_back((written.bits() & flag) == flag ? i : count + i);
    }
    if (written.is_fixed()) return pick_lanes(fresh, old, picks);
    const Term needed = constant(shader_.builder(), kUint, flags);
    return select(equal(needed & written.term(), needed), fresh, old);
  }

  Term merged_color(const Term& color) const {
    return writes_all() || (!plan_.merges() && !plan_.view) ? color : merge(color, old_color(), 0);
  }

  /// The device cannot mask a view's channels, which are not the format's.
  Term texel_of_codes(const Term& codes) const {
    const Term merged = writes_all() ? codes : merge(codes, old_codes(), format_.first);
    return pad_color(repack(format_, plan_.real_format(), merged));
  }

  Shader& shader_;
  const state::ColorOutput& state_;
  const AttachmentPlan& plan_;
  const Format& format_;
  const LazyTerm& read_texel_;
  Effect effect_;
};

}  // namespace

Term combine(Shader& shader, const state::ColorOutput& state, const AttachmentPlan& plan,
             const Term& source, const Term& second_source, const LazyTerm& read_texel) {
  return Combiner(shader, state, plan, read_texel).texel(source, second_source);
}

}  // namespace sinter::lowering
