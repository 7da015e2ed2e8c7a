// A flip or a rotation of the picture, and how to keep the fragment shader from seeing it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "lower/shader.hpp"

namespace sinter::lowering {

/// From the shader's axes to the framebuffer's: first swap x and y, and then negate.
struct Turn {
  bool swaps = false;
  std::array<bool, 2> negates = {};

  /// The axis that `axis` becomes, and also the one that becomes it.
  uint32_t other(uint32_t axis) const { return swaps ? 1 - axis : axis; }
  bool mirrors() const { return swaps != (negates[0] != negates[1]); }
  /// Of the first two lanes.
  Term apply_to(const Term& vector) const;
};

/// Gives the shader what `edit` makes of a built-in float input, wherever it reads that.
void edit_input(Shader& shader, grammar::BuiltIn which,
                const std::function<Term(const Term&)>& edit);

/// `extent` builds the framebuffer's size along one of its own axes.
void hide_turn(Shader& fragment, const Turn& turn, const std::function<Term(uint32_t)>& extent);

/// Exchanges the width and the height in a mask of VK_KHR_fragment_shading_rate.
Term swap_shading_rate(const Term& rate);

}  // namespace sinter::lowering
