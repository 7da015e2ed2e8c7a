// Where Vulkan defines an instruction's precision by a formula, that formula is followed step by
// step, so that a result near a jump (as in `mod`) lands on the side where devices put it.

#include <numbers>

#include "eval/elementary.hpp"
#include "eval/parts.hpp"

namespace sinter::eval {
namespace {

using ir::Op;
using ir::ScalarKind;
using Real = std::optional<double>;
using Lane = std::optional<uint64_t>;

Real transcendental(Op op, double x) {
  switch (op) {
    case Op::GlslRadians: return x * (std::numbers::pi / 180);
    case Op::GlslDegrees: return x * (180 / std::numbers::pi);
    case Op::GlslSin: return elementary::sin(x);
    case Op::GlslCos: return elementary::cos(x);
    case Op::GlslTan: return elementary::tan(x);
    case Op::GlslAsin: return std::abs(x) > 1 ? Real() : elementary::asin(x);
    case Op::GlslAcos: return std::abs(x) > 1 ? Real() : elementary::acos(x);
    case Op::GlslAtan: return elementary::atan(x);
    case Op::GlslSinh: return elementary::sinh(x);
    case Op::GlslCosh: return elementary::cosh(x);
    case Op::GlslTanh: return elementary::tanh(x);
    case Op::GlslAsinh: return elementary::asinh(x);
    case Op::GlslAcosh: return x < 1 ? Real() : elementary::acosh(x);
    case Op::GlslAtanh: return std::abs(x) >= 1 ? Real() : elementary::atanh(x);
    case Op::GlslExp: return elementary::exp(x);
    case Op::GlslExp2: return elementary::exp2(x);
    case Op::GlslLog: return x <= 0 ? Real() : elementary::log(x);
    case Op::GlslLog2: return x <= 0 ? Real() : elementary::log2(x);
    case Op::GlslSqrt: return x < 0 ? Real() : std::sqrt(x);
    case Op::GlslInverseSqrt: return x <= 0 ? Real() : 1 / std::sqrt(x);
    default: return std::nullopt;
  }
}

Real unary(FloatMath& math, Op op, double x) {
  switch (op) {
    case Op::FNegate: return -x;
    case Op::GlslFAbs: return std::abs(x);
    case Op::GlslTrunc: return std::trunc(x);
    case Op::GlslFloor: return std::floor(x);
    case Op::GlslCeil: return std::ceil(x);
    case Op::GlslRoundEven: return std::nearbyint(x);
    // The device chooses which way a half goes.
    case Op::GlslRound: return std::abs(x - std::trunc(x)) == 0.5 ? Real() : std::nearbyint(x);
    case Op::GlslFract: return math.subtract(x, std::floor(x));
    case Op::GlslFSign:
      if (x == 0 && std::signbit(x)) return math.approximate(x);
      return x > 0 ? 1 : x < 0 ? -1 : x;
    case Op::QuantizeToF16: {
      FloatMath half(16);
      const double rounded = half.round(x);
      // What is too small for a normal half becomes a zero of either sign.
      math.degrade(rounded == 0 && x != 0 ? Fidelity::Approximate : half.fidelity());
      return std::abs(rounded) < 0x1p-14 ? std::copysign(0.0, x) : rounded;
    }
    default: {
      // Of these, only the roots may have 64 bits.
      if (math.width() == 64 && op != Op::GlslSqrt && op != Op::GlslInverseSqrt)
        return std::nullopt;
      const Real value = transcendental(op, x);
      return value ? math.approximate(*value) : value;
    }
  }
}

/// As NMin and NMax. FMin and FMax may return either operand if one is a NaN.
double extreme(FloatMath& math, bool is_max, double x, double y) {
  if (x == y && std::signbit(x) != std::signbit(y)) math.degrade(Fidelity::Approximate);
  return std::isnan(x) || (is_max ? x < y : y < x) ? y : x;
}

Real binary(FloatMath& math, Op op, double x, double y) {
  switch (op) {
    case Op::FAdd: return math.add(x, y);
    case Op::FSub: return math.subtract(x, y);
    case Op::FMul: return math.multiply(x, y);
    case Op::FDiv: return math.divide(x, y);
    case Op::FRem:
    case Op::FMod: {
      if (y == 0) return std::nullopt;
      const double quotient = math.divide(x, y);
      const double whole = op == Op::FMod ? std::floor(quotient) : std::trunc(quotient);
      return math.subtract(x, math.multiply(y, whole));
    }
    case Op::GlslAtan2:
      return x == 0 && y == 0 ? Real() : math.approximate(elementary::atan2(x, y));
    case Op::GlslPow:
      return x < 0 || (x == 0 && y <= 0) ? Real() : math.approximate(elementary::pow(x, y));
    case Op::GlslStep: return y < x ? 0 : 1;
    case Op::GlslFMin:
    case Op::GlslNMin: return extreme(math, false, x, y);
    case Op::GlslFMax:
    case Op::GlslNMax: return extreme(math, true, x, y);
    default: return std::nullopt;
  }
}

Real ternary(FloatMath& math, Op op, double x, double y, double z) {
  switch (op) {
    case Op::GlslFClamp:
    case Op::GlslNClamp: return y > z ? Real() : extreme(math, false, extreme(math, true, x, y), z);
    case Op::GlslFMix:
      return math.approximate(math.add(math.multiply(x, math.subtract(1, z)), math.multiply(y, z)));
    case Op::GlslSmoothStep: {
      if (x >= y) return std::nullopt;
      const double t = std::clamp(math.divide(math.subtract(z, x), math.subtract(y, x)), 0.0, 1.0);
      return math.multiply(math.multiply(t, t), math.subtract(3, math.multiply(2, t)));
    }
    case Op::GlslFma:
    case Op::FmaKHR: {
      // Fused and unfused agree if the product is exact.
      FloatMath step(math.width());
      const double product = step.multiply(x, y);
      if (step.fidelity() == Fidelity::Exact) return math.add(product, z);
      if (op == Op::FmaKHR) return std::nullopt;
      math.degrade(step.fidelity());
      return math.approximate(math.add(product, z));
    }
    default: return std::nullopt;
  }
}

Lane compare(Op op, double x, double y) {
  switch (op) {
    case Op::IsNan: return std::isnan(x);
    case Op::IsInf: return std::isinf(x);
    case Op::FOrdEqual: return x == y;
    case Op::FOrdNotEqual: return x < y || x > y;
    case Op::FOrdLessThan: return x < y;
    case Op::FOrdLessThanEqual: return x <= y;
    case Op::FOrdGreaterThan: return x > y;
    case Op::FOrdGreaterThanEqual: return x >= y;
    case Op::FUnordEqual: return !(x < y || x > y);
    case Op::FUnordNotEqual: return x != y;
    case Op::FUnordLessThan: return !(x >= y);
    case Op::FUnordLessThanEqual: return !(x > y);
    case Op::FUnordGreaterThan: return !(x <= y);
    case Op::FUnordGreaterThanEqual: return !(x < y);
    default: return std::nullopt;
  }
}

Lane to_integer(Op op, double x, uint32_t width) {
  const double whole = std::trunc(x);
  const double half_range = std::ldexp(1.0, static_cast<int>(width) - 1);
  if (op == Op::ConvertFToS && whole >= -half_range && whole < half_range) {
    return static_cast<int64_t>(whole);
  }
  if (op == Op::ConvertFToU && whole >= 0 && whole < 2 * half_range) {
    return static_cast<uint64_t>(whole);
  }
  return std::nullopt;
}

double from_integer(FloatMath& math, uint64_t magnitude, bool is_negative) {
  constexpr uint64_t kLowBits = 0x7FF;
  // A double cannot hold every integer. On the way to a narrower float, one sticky bit stands for
  // those that would be lost, so that the value is rounded only once.
  if (math.width() < 64 && magnitude >> 53 != 0 && (magnitude & kLowBits) != 0) {
    magnitude = (magnitude & ~kLowBits) | (kLowBits + 1);
  }
  const double value = math.add(static_cast<double>(magnitude & ~kLowBits),
                                static_cast<double>(magnitude & kLowBits));
  return is_negative ? -value : value;
}

Real scale(FloatMath& math, double x, int64_t exponent) {
  const int64_t limit = math.width() == 16 ? 16 : math.width() == 32 ? 128 : 1024;
  // Above the range the result is undefined, and below it a device may give zero.
  if (exponent > limit || exponent < 2 - limit) return std::nullopt;
  const double scaled = math.round(std::ldexp(x, static_cast<int>(exponent)));
  if (scaled == 0 && x != 0) math.degrade(Fidelity::Rounded);
  return scaled;
}

/// `from` reads the operands, and `to` makes the result.
Lane compute_lane(Op op, const Shape& result, Operands operands, uint32_t lane, FloatMath& from,
                  FloatMath& to) {
  const auto real = [&](size_t i) { return from.read(operands[i].lane(lane)); };
  const auto integer = [&](size_t i) {
    return ir::sign_extend(operands[i].lane(lane), operands[i].shape.width);
  };
  if (result.kind == ScalarKind::Bool) return compare(op, real(0), real(operands.size() - 1));
  if (result.kind == ScalarKind::Int) return to_integer(op, real(0), result.width);
  Real value;
  if (op == Op::ConvertUToF) {
    value = from_integer(to, operands[0].lane(lane), false);
  } else if (op == Op::ConvertSToF) {
    const auto bits = static_cast<uint64_t>(integer(0));
    value = from_integer(to, integer(0) < 0 ? 0 - bits : bits, integer(0) < 0);
  } else if (op == Op::FConvert) {
    value = real(0);
  } else if (op == Op::GlslLdexp) {
    value = scale(to, real(0), integer(1));
  } else if (operands.size() == 1) {
    value = unary(to, op, real(0));
  } else if (operands.size() == 2) {
    value = binary(to, op, real(0), real(1));
  } else {
    value = ternary(to, op, real(0), real(1), real(2));
  }
  return value ? Lane(to.write(*value)) : std::nullopt;
}

}  // namespace

std::optional<Computed> compute_float(Op op, const Shape& result, Operands operands) {
  FloatMath from(operands[0].shape.width);
  FloatMath to(result.width);
  const std::optional<Computed> computed = for_each_lane(
      result, [&](uint32_t lane) { return compute_lane(op, result, operands, lane, from, to); });
  return with_fidelity(computed, std::max(from.fidelity(), to.fidelity()));
}

}  // namespace sinter::eval
