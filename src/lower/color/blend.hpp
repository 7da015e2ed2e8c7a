// The arithmetic of blending and logic ops, as the "Framebuffer" chapter of Vulkan gives it.
#pragma once

#include <functional>
#include <optional>

#include "lower/color/effect.hpp"
#include "lower/formats.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

/// Builds a colour on the first call, so that what no result needs is never read.
class LazyTerm {
 public:
  explicit LazyTerm(std::function<Term()> build) : build_(std::move(build)) {}
  Term operator()() const { return term_ ? *term_ : term_.emplace(build_()); }

 private:
  std::function<Term()> build_;
  mutable std::optional<Term> term_;
};

struct BlendInputs {
  Numeric numeric;
  /// If not, the destination's alpha is 1.
  bool has_alpha;
  /// If not, `destination` must not be called.
  bool has_destination;
  /// The source as the shader gave it. The next three are within the format's range.
  Term unclamped;
  LazyTerm source;
  LazyTerm second_source;
  LazyTerm constants;
  LazyTerm destination;

  Term destination_alpha() const;
};

/// By the five basic ops. Where `effect` does not blend, the lanes are the source's or anything.
Term blend(const BlendInputs& inputs, const Effect& effect, bool clamp_factors);
Term blend_advanced(const BlendInputs& inputs, uint32_t blend_op, const state::ColorOutput& state);
/// Whether an advanced op does the same to red, green and blue, and to each on its own.
bool is_separable(uint32_t blend_op);

/// On codes, of which `full` has every bit set.
Term logic_op(const Setting& op, const LazyTerm& source, const LazyTerm& destination,
              const Term& full);

}  // namespace sinter::lowering
