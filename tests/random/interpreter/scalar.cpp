#include "scalar.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

namespace sinter::random {
namespace {

/// Empty for an undefined value. May have rubbish above the result's width.
using Bits = std::optional<std::uint64_t>;

std::uint64_t low_bits(std::uint64_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

bool all_defined(const Scalars& operands) {
  return std::all_of(operands.begin(), operands.end(),
                     [](const Scalar& operand) { return operand.cell.defined; });
}

Bits divide(spv::Op op, const Scalar& a, const Scalar& b) {
  if (!b.cell.defined || b.as_unsigned() == 0)
    undefined_behaviour("a divisor is zero or undefined");
  if (!a.cell.defined) return {};
  if (op == spv::OpUDiv) return a.as_unsigned() / b.as_unsigned();
  if (op == spv::OpUMod) return a.as_unsigned() % b.as_unsigned();
  if (b.as_signed() == -1 && a.as_unsigned() == low_bits(a.width - 1) + 1) {
    undefined_behaviour("a signed division overflows");
  }
  if (op == spv::OpSDiv) return a.as_signed() / b.as_signed();
  if (a.as_signed() < 0 || b.as_signed() < 0) return {};
  return a.as_signed() % b.as_signed();
}

Bits bit_field(spv::Op op, Word width, const Scalars& operands) {
  const std::size_t first = op == spv::OpBitFieldInsert ? 2 : 1;
  const std::uint64_t offset = operands[first].as_unsigned();
  const std::uint64_t count = operands[first + 1].as_unsigned();
  if (offset > width || count > width - offset) return {};
  const std::uint64_t base = operands[0].as_unsigned();
  if (count == 0) return op == spv::OpBitFieldInsert ? base : 0;
  const std::uint64_t mask = low_bits(count) << offset;
  if (op == spv::OpBitFieldInsert) {
    return (base & ~mask) | (operands[1].as_unsigned() << offset & mask);
  }
  const Scalar field = {{(base & mask) >> offset, true}, static_cast<Word>(count)};
  return op == spv::OpBitFieldUExtract ? field.as_unsigned() : field.as_signed();
}

Bits float_core(spv::Op op, Word width, const Scalars& operands) {
  const double x = operands[0].as_real();
  const double y = operands[1].as_real();
  const auto real = [&](double value) { return real_cell(value, width).bits; };
  const bool unordered = std::isunordered(x, y);
  const double range = std::ldexp(1.0, static_cast<int>(width));
  switch (op) {
    case spv::OpFNegate: return real(-x);
    case spv::OpFAdd: return real(x + y);
    case spv::OpFSub: return real(x - y);
    case spv::OpFMul:
    case spv::OpVectorTimesScalar:
    case spv::OpMatrixTimesScalar: return real(x * y);
    case spv::OpFDiv: return y == 0 ? Bits{} : real(x / y);
    case spv::OpFConvert: return real(x);
    case spv::OpConvertFToU: return x > -1 && x < range ? static_cast<std::uint64_t>(x) : Bits{};
    case spv::OpConvertFToS:
      return x >= -range / 2 && x < range / 2 ? static_cast<std::int64_t>(x) : Bits{};
    case spv::OpFOrdEqual: return x == y;
    case spv::OpFUnordEqual: return unordered || x == y;
    case spv::OpFOrdNotEqual: return !unordered && x != y;
    case spv::OpFUnordNotEqual: return x != y;
    case spv::OpFOrdLessThan: return x < y;
    case spv::OpFUnordLessThan: return unordered || x < y;
    case spv::OpFOrdGreaterThan: return x > y;
    case spv::OpFUnordGreaterThan: return unordered || x > y;
    case spv::OpFOrdLessThanEqual: return x <= y;
    case spv::OpFUnordLessThanEqual: return unordered || x <= y;
    case spv::OpFOrdGreaterThanEqual: return x >= y;
    case spv::OpFUnordGreaterThanEqual: return unordered || x >= y;
    default: unsupported("opcode " + std::to_string(op));
  }
}

Bits core(spv::Op op, Word width, const Scalars& operands) {
  const std::uint64_t a = operands[0].as_unsigned();
  const std::uint64_t b = operands[1].as_unsigned();
  const std::int64_t signed_a = operands[0].as_signed();
  const std::int64_t signed_b = operands[1].as_signed();
  switch (op) {
    case spv::OpSNegate: return 0 - a;
    case spv::OpNot:
    case spv::OpLogicalNot: return ~a;
    case spv::OpIAdd: return a + b;
    case spv::OpISub: return a - b;
    case spv::OpIMul: return a * b;
    case spv::OpBitwiseAnd:
    case spv::OpLogicalAnd: return a & b;
    case spv::OpBitwiseOr:
    case spv::OpLogicalOr: return a | b;
    case spv::OpBitwiseXor: return a ^ b;
    case spv::OpShiftLeftLogical: return b < width ? a << b : Bits{};
    case spv::OpShiftRightLogical: return b < width ? a >> b : Bits{};
    case spv::OpShiftRightArithmetic: return b < width ? signed_a >> b : Bits{};
    case spv::OpBitCount: return std::popcount(a);
    case spv::OpBitReverse: {
      std::uint64_t reversed = 0;
      for (Word i = 0; i < width; ++i) reversed = reversed << 1 | (a >> i & 1);
      return reversed;
    }
    case spv::OpBitFieldInsert:
    case spv::OpBitFieldSExtract:
    case spv::OpBitFieldUExtract: return bit_field(op, width, operands);
    case spv::OpUConvert: return a;
    case spv::OpSConvert: return signed_a;
    case spv::OpConvertUToF: return real_cell(static_cast<double>(a), width).bits;
    case spv::OpConvertSToF: return real_cell(static_cast<double>(signed_a), width).bits;
    case spv::OpIEqual:
    case spv::OpLogicalEqual: return a == b;
    case spv::OpINotEqual:
    case spv::OpLogicalNotEqual: return a != b;
    case spv::OpULessThan: return a < b;
    case spv::OpULessThanEqual: return a <= b;
    case spv::OpUGreaterThan: return a > b;
    case spv::OpUGreaterThanEqual: return a >= b;
    case spv::OpSLessThan: return signed_a < signed_b;
    case spv::OpSLessThanEqual: return signed_a <= signed_b;
    case spv::OpSGreaterThan: return signed_a > signed_b;
    case spv::OpSGreaterThanEqual: return signed_a >= signed_b;
    default: return float_core(op, width, operands);
  }
}

Bits float_glsl(Word op, Word width, const Scalars& operands) {
  const double x = operands[0].as_real();
  const double y = operands[1].as_real();
  const double z = operands[2].as_real();
  const auto real = [&](double value) { return real_cell(value, width).bits; };
  switch (op) {
    case GLSLstd450Floor: return real(std::floor(x));
    case GLSLstd450Ceil: return real(std::ceil(x));
    case GLSLstd450Trunc: return real(std::trunc(x));
    case GLSLstd450Fract: return real(x - std::floor(x));
    case GLSLstd450FAbs: return real(std::abs(x));
    case GLSLstd450FSign: return real((x > 0) - (x < 0));
    case GLSLstd450FMin: return real(std::min(x, y));
    case GLSLstd450FMax: return real(std::max(x, y));
    case GLSLstd450FClamp: return y <= z ? real(std::clamp(x, y, z)) : Bits{};
    case GLSLstd450Step: return real(y < x ? 0 : 1);
    case GLSLstd450FMix: return real(x * (1 - z) + y * z);
    case GLSLstd450Fma: return real(x * y + z);
    default: unsupported("GLSL.std.450 instruction " + std::to_string(op));
  }
}

Bits glsl(Word op, Word width, const Scalars& operands) {
  const std::uint64_t a = operands[0].as_unsigned();
  const std::uint64_t b = operands[1].as_unsigned();
  const std::uint64_t c = operands[2].as_unsigned();
  const std::int64_t signed_a = operands[0].as_signed();
  const std::int64_t signed_b = operands[1].as_signed();
  const std::int64_t signed_c = operands[2].as_signed();
  const auto top_bit = [](std::uint64_t bits) { return 63 - std::countl_zero(bits); };
  switch (op) {
    case GLSLstd450SAbs: return signed_a < 0 ? 0 - a : a;
    case GLSLstd450SSign: return (signed_a > 0) - (signed_a < 0);
    case GLSLstd450UMin: return std::min(a, b);
    case GLSLstd450UMax: return std::max(a, b);
    case GLSLstd450SMin: return std::min(signed_a, signed_b);
    case GLSLstd450SMax: return std::max(signed_a, signed_b);
    case GLSLstd450UClamp: return b <= c ? std::clamp(a, b, c) : Bits{};
    case GLSLstd450SClamp:
      return signed_b <= signed_c ? std::clamp(signed_a, signed_b, signed_c) : Bits{};
    case GLSLstd450FindILsb: return a == 0 ? -1 : std::countr_zero(a);
    case GLSLstd450FindUMsb: return top_bit(a);
    case GLSLstd450FindSMsb: return top_bit(signed_a < 0 ? ~signed_a : signed_a);
    default: return float_glsl(op, width, operands);
  }
}

Cell to_cell(Bits bits, Word width) { return bits ? integer_cell(*bits, width) : Cell{}; }

}  // namespace

std::int64_t Scalar::as_signed() const {
  return static_cast<std::int64_t>(cell.bits << (64 - width)) >> (64 - width);
}

double Scalar::as_real() const {
  return width == 64 ? std::bit_cast<double>(cell.bits)
                     : std::bit_cast<float>(static_cast<Word>(cell.bits));
}

Cell integer_cell(std::uint64_t bits, Word width) { return {bits & low_bits(width), true}; }

Cell real_cell(double value, Word width) {
  if (width == 16) unsupported("16-bit floats");
  if (width == 64) return {std::bit_cast<std::uint64_t>(value), true};
  return {std::bit_cast<Word>(static_cast<float>(value)), true};
}

Cell evaluate_core(spv::Op op, Word width, const Scalars& operands) {
  const auto& [a, b, c, d] = operands;
  switch (op) {
    case spv::OpSelect: return !a.cell.defined ? Cell{} : a.cell.bits != 0 ? b.cell : c.cell;
    case spv::OpUDiv:
    case spv::OpSDiv:
    case spv::OpUMod:
    case spv::OpSRem:
    case spv::OpSMod: return to_cell(divide(op, a, b), width);
    case spv::OpLogicalAnd:
    case spv::OpLogicalOr:
      // Either operand can decide alone, as in a flattened short circuit.
      for (const Cell& cell : {a.cell, b.cell}) {
        if (cell.defined && (cell.bits != 0) == (op == spv::OpLogicalOr)) return cell;
      }
      break;
    default: break;
  }
  return all_defined(operands) ? to_cell(core(op, width, operands), width) : Cell{};
}

Cell evaluate_glsl(Word op, Word width, const Scalars& operands) {
  return all_defined(operands) ? to_cell(glsl(op, width, operands), width) : Cell{};
}

}  // namespace sinter::random
