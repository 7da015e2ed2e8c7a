// The families of operations behind `compute`. Each returns nothing for an op outside its family.
#pragma once

#include <algorithm>
#include <cmath>

#include "eval/compute.hpp"

namespace sinter::eval {

using Operands = std::span<const Numbers>;

/// Arithmetic that rounds each step to one width, as a device does, and tracks its fidelity.
class FloatMath {
 public:
  explicit FloatMath(uint32_t width) : width_(width) {}

  uint32_t width() const { return width_; }
  Fidelity fidelity() const { return fidelity_; }
  void degrade(Fidelity fidelity) { fidelity_ = std::max(fidelity_, fidelity); }

  double read(uint64_t bits) { return checked(decode_float(bits, width_)); }
  uint64_t write(double value) { return encode_float(round(value), width_); }

  double round(double value);
  double approximate(double value) {
    degrade(Fidelity::Approximate);
    return round(value);
  }
  double add(double a, double b);
  double subtract(double a, double b) { return add(a, -b); }
  double multiply(double a, double b);
  double divide(double a, double b);

 private:
  double checked(double value);
  double unless_vanished(double value, bool should_be_nonzero);

  uint32_t width_;
  Fidelity fidelity_ = Fidelity::Exact;
};

/// Fills a scalar or a vector from `lane(index)`, which may return nothing.
template <class Lane>
std::optional<Computed> for_each_lane(const Shape& result, Lane lane) {
  Computed computed;
  for (uint32_t i = 0; i < result.lanes; ++i) {
    const std::optional<uint64_t> bits = lane(i);
    if (!bits) return std::nullopt;
    computed.columns[0][i] = *bits & ir::width_mask(result.width);
  }
  return computed;
}

inline std::optional<Computed> with_fidelity(std::optional<Computed> computed, Fidelity fidelity) {
  if (computed) computed->fidelity = fidelity;
  return computed;
}

/// Integers and booleans, in and out.
std::optional<Computed> compute_integer(ir::Op op, const Shape& result, Operands operands);
/// Lane by lane, with a float as the first operand or the result.
std::optional<Computed> compute_float(ir::Op op, const Shape& result, Operands operands);
/// Floats across lanes: geometry and matrices.
std::optional<Computed> compute_linear(ir::Op op, const Shape& result, Operands operands);
/// Bitcast, pack and unpack.
std::optional<Computed> compute_packing(ir::Op op, const Shape& result, const Numbers& operand);

}  // namespace sinter::eval
