// Which arithmetic commutes with interpolation. It must be affine, and it must not overflow at any
// vertex, since interpolation turns an infinity into a NaN. A uniform may itself be infinite, so
// the coefficients are constants:
//
//     a * 0.5 + 0.5, a * 0.25 - b * 0.75      may move
//     a * 2.0, a + b, far - a, a * b          stay
#pragma once

#include <limits>
#include <span>

#include "ir/module.hpp"

namespace sinter::linker {

inline constexpr double kLargestFloat = std::numeric_limits<float>::max();
inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

struct AffineOperand {
  ir::Value value;
  /// Otherwise it is the same at every vertex.
  bool is_interpolated = false;
  /// If it is: how large a lane may be, at a vertex whose varyings are finite.
  double bound = kUnbounded;
};

/// The same bound for the result of `inst`. Unbounded if it is not affine in what is interpolated.
double affine_bound(const ir::Module& module, const ir::Inst& inst,
                    std::span<const AffineOperand> operands);

}  // namespace sinter::linker
