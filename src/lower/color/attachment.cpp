// Blending works on colours and logic ops on codes. The device converts colours for its own
// formats, while a view holds codes, so each result is converted only if it is of the other kind.

#include "lower/color/attachment.hpp"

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
        read_texel_(read_texel) {}

  Term texel(const Term& source, const Term& second_source) const {
    if (plan_.combine == AttachmentPlan::Combine::LogicOp) {
      const Term full = full_codes(shader_.builder(), format_);
      const LazyTerm new_codes([&] { return encode(format_, source); });
      const Term codes =
          logic_op(state_.logic_op, new_codes, LazyTerm([&] { return old_codes(); }), full);
      return plan_.view ? texel_of_codes(codes) : merged_color(decode(format_, codes));
    }
    const Term color =
        plan_.combine == AttachmentPlan::Combine::Blend ? blended(source, second_source) : source;
    if (!plan_.view) return merged_color(color);
    // Channels that share an exponent have no bits of their own.
    if (format_.has_shared_exponent()) {
      return pad_color(repack(format_, *plan_.view, encode(format_, merged_color(color))));
    }
    return texel_of_codes(encode(format_, color));
  }

 private:
  Term old_codes() const {
    if (!plan_.view) return encode_in_range(format_, read_texel_());
    return repack(*plan_.view, format_, read_texel_().slice(0, plan_.view->count));
  }

  Term old_color() const { return plan_.view ? decode(format_, old_codes()) : read_texel_(); }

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
    const BlendInputs inputs{.numeric = format_.numeric,
                             .has_alpha = (plan_.channels & kAlpha) != 0,
                             .unclamped = source,
                             .source = LazyTerm([&] { return clamped(source); }),
                             .second_source = LazyTerm([&] { return clamped(second_source); }),
                             .constants = LazyTerm(constants),
                             .destination = LazyTerm([&] { return old_color(); })};
    const uint32_t op = plan_.state.color_blend_op;
    if (is_advanced(op)) return blend_advanced(inputs, op, state_);
    return blend(inputs, plan_.state, plan_.written, state_.clamp_blend_factors);
  }

  /// The lanes stand for the channels from `first` on.
  Term merge(const Term& fresh, const Term& old, uint32_t first) const {
    InlineVector<Term, 4> lanes;
    for (uint32_t i = 0; i < fresh.lanes(); ++i) {
      const bool is_kept = ((plan_.channels & ~plan_.written) >> (first + i) & 1) != 0;
      lanes.push_back(is_kept ? old[i] : fresh[i]);
    }
    return join(lanes);
  }

  Term merged_color(const Term& color) const {
    return plan_.written == plan_.channels || (!plan_.merges() && !plan_.view)
               ? color
               : merge(color, old_color(), 0);
  }

  /// The device cannot mask a view's channels, which are not the format's.
  Term texel_of_codes(const Term& codes) const {
    const Term merged =
        plan_.written == plan_.channels ? codes : merge(codes, old_codes(), format_.first);
    return pad_color(repack(format_, plan_.real_format(), merged));
  }

  Shader& shader_;
  const state::ColorOutput& state_;
  const AttachmentPlan& plan_;
  const Format& format_;
  const LazyTerm& read_texel_;
};

}  // namespace

Term combine(Shader& shader, const state::ColorOutput& state, const AttachmentPlan& plan,
             const Term& source, const Term& second_source, const LazyTerm& read_texel) {
  return Combiner(shader, state, plan, read_texel).texel(source, second_source);
}

}  // namespace sinter::lowering
