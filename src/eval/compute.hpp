// What SPIR-V's arithmetic means, on plain bits and with no reference to a module.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "ir/constants.hpp"

namespace sinter::eval {

/// A scalar, a vector or a matrix. The two members of an extended-arithmetic result are columns.
struct Shape {
  ir::ScalarKind kind = ir::ScalarKind::None;
  uint32_t width = 0;
  uint32_t lanes = 0;
  uint32_t columns = 1;

  bool operator==(const Shape&) const = default;
};

using Columns = std::array<ir::LaneBits, ir::kMaxLanes>;

struct Numbers {
  Shape shape;
  Columns columns{};

  /// A scalar stands for itself in every lane.
  uint64_t lane(uint32_t index) const { return columns[0][shape.lanes == 1 ? 0 : index]; }
};

/// How far a device may stray from a computed result, from least to most.
enum class Fidelity : uint8_t {
  /// Every device gives these bits, under any float controls.
  Exact,
  /// Correctly rounded; another rounding mode may give the neighbour.
  Rounded,
  /// Devices are allowed an error.
  Approximate,
  /// The IEEE result, but a NaN, an infinity or an underflow took part, where devices may differ.
  Exceptional,
};

struct Computed {
  Columns columns{};
  Fidelity fidelity = Fidelity::Exact;
};

/// Returns nothing if SPIR-V leaves the result undefined, or `op` is not arithmetic. The shapes
/// must satisfy ir::check_types. The caller's floating-point environment has no effect.
std::optional<Computed> compute(ir::Op op, const Shape& result, std::span<const Numbers> operands);

/// Exact: a double holds every value of every width.
double decode_float(uint64_t bits, uint32_t width);
/// Rounds to the nearest, with ties to even.
uint64_t encode_float(double value, uint32_t width);

/// The same, but nothing if a finite value would become infinite.
std::optional<uint64_t> fit_float(double value, uint32_t width);

}  // namespace sinter::eval
