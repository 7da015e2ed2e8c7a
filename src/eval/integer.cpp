// All arithmetic is on uint64_t, where overflow wraps; the result is then cut to its width.

#include <bit>

#include "eval/parts.hpp"

namespace sinter::eval {
namespace {

using ir::Op;
using Lane = std::optional<uint64_t>;

struct Integer {
  uint64_t bits = 0;
  uint32_t width = 1;

  int64_t value() const { return ir::sign_extend(bits, width); }
  uint64_t extended() const { return static_cast<uint64_t>(value()); }
  bool is_negative() const { return value() < 0; }
  bool is_least() const { return bits == uint64_t{1} << (width - 1); }
};

Lane divide_signed(Op op, Integer a, Integer b) {
  if (b.bits == 0 || (a.is_least() && b.value() == -1)) return std::nullopt;
  if (op == Op::SDiv) return a.value() / b.value();
  const int64_t remainder = a.value() % b.value();
  const bool takes_other_sign =
      op == Op::SMod && remainder != 0 && (remainder < 0) != b.is_negative();
  return takes_other_sign ? remainder + b.value() : remainder;
}

uint64_t reverse(Integer a) {
  uint64_t reversed = 0;
  for (uint32_t i = 0; i < a.width; ++i) reversed = reversed << 1 | (a.bits >> i & 1);
  return reversed;
}

/// All ones if there is none.
uint64_t highest_bit(uint64_t bits) { return static_cast<uint64_t>(std::bit_width(bits)) - 1; }

Lane bit_field(Op op, Operands operands, uint32_t lane) {
  const uint32_t width = operands[0].shape.width;
  const uint64_t base = operands[0].lane(lane);
  const uint64_t offset = operands[operands.size() - 2].lane(0);
  const uint64_t count = operands.back().lane(0);
  if (offset > width || count > width - offset) return std::nullopt;
  if (count == 0) return op == Op::BitFieldInsert ? base : 0;
  const uint64_t mask = ir::width_mask(static_cast<uint32_t>(count)) << offset;
  if (op == Op::BitFieldInsert) return (base & ~mask) | (operands[1].lane(lane) << offset & mask);
  const Integer field = {(base & mask) >> offset, static_cast<uint32_t>(count)};
  return op == Op::BitFieldSExtract ? field.extended() : field.bits;
}

Lane unary(Op op, Integer a) {
  switch (op) {
    case Op::SNegate: return 0 - a.bits;
    case Op::Not:
    case Op::LogicalNot: return ~a.bits;
    case Op::UConvert: return a.bits;
    case Op::SConvert: return a.extended();
    case Op::BitReverse: return reverse(a);
    case Op::BitCount: return std::popcount(a.bits);
    case Op::GlslSAbs: return a.is_negative() ? 0 - a.bits : a.bits;
    case Op::GlslSSign: return std::clamp<int64_t>(a.value(), -1, 1);
    case Op::GlslFindILsb: return highest_bit(a.bits & (0 - a.bits));
    case Op::GlslFindUMsb: return highest_bit(a.bits);
    case Op::GlslFindSMsb: return highest_bit(a.is_negative() ? ~a.extended() : a.bits);
    default: return std::nullopt;
  }
}

Lane binary(Op op, Integer a, Integer b) {
  switch (op) {
    case Op::IAdd: return a.bits + b.bits;
    case Op::ISub: return a.bits - b.bits;
    case Op::IMul: return a.bits * b.bits;
    case Op::UDiv: return b.bits != 0 ? Lane(a.bits / b.bits) : std::nullopt;
    case Op::UMod: return b.bits != 0 ? Lane(a.bits % b.bits) : std::nullopt;
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod: return divide_signed(op, a, b);
    case Op::ShiftLeftLogical: return b.bits < a.width ? Lane(a.bits << b.bits) : std::nullopt;
    case Op::ShiftRightLogical: return b.bits < a.width ? Lane(a.bits >> b.bits) : std::nullopt;
    case Op::ShiftRightArithmetic:
      return b.bits < a.width ? Lane(a.value() >> b.bits) : std::nullopt;
    case Op::BitwiseAnd:
    case Op::LogicalAnd: return a.bits & b.bits;
    case Op::BitwiseOr:
    case Op::LogicalOr: return a.bits | b.bits;
    case Op::BitwiseXor: return a.bits ^ b.bits;
    case Op::IEqual:
    case Op::LogicalEqual: return a.bits == b.bits;
    case Op::INotEqual:
    case Op::LogicalNotEqual: return a.bits != b.bits;
    case Op::ULessThan: return a.bits < b.bits;
    case Op::ULessThanEqual: return a.bits <= b.bits;
    case Op::UGreaterThan: return a.bits > b.bits;
    case Op::UGreaterThanEqual: return a.bits >= b.bits;
    case Op::SLessThan: return a.value() < b.value();
    case Op::SLessThanEqual: return a.value() <= b.value();
    case Op::SGreaterThan: return a.value() > b.value();
    case Op::SGreaterThanEqual: return a.value() >= b.value();
    case Op::GlslUMin: return std::min(a.bits, b.bits);
    case Op::GlslUMax: return std::max(a.bits, b.bits);
    case Op::GlslSMin: return std::min(a.value(), b.value());
    case Op::GlslSMax: return std::max(a.value(), b.value());
    default: return std::nullopt;
  }
}

Lane ternary(Op op, Integer a, Integer low, Integer high) {
  if (op == Op::GlslUClamp && low.bits <= high.bits) return std::clamp(a.bits, low.bits, high.bits);
  if (op == Op::GlslSClamp && low.value() <= high.value()) {
    return std::clamp(a.value(), low.value(), high.value());
  }
  return std::nullopt;
}

uint64_t unsigned_high_product(Integer a, Integer b) {
  if (a.width < 64) return a.bits * b.bits >> a.width;
  const auto low = [](uint64_t bits) { return bits & UINT32_MAX; };
  const uint64_t first = (a.bits >> 32) * low(b.bits) + (low(a.bits) * low(b.bits) >> 32);
  const uint64_t second = low(a.bits) * (b.bits >> 32) + low(first);
  return (a.bits >> 32) * (b.bits >> 32) + (first >> 32) + (second >> 32);
}

/// The two members of the result.
std::array<uint64_t, 2> extended(Op op, Integer a, Integer b) {
  const uint64_t sum = (a.bits + b.bits) & ir::width_mask(a.width);
  if (op == Op::IAddCarry) return {sum, sum < a.bits};
  if (op == Op::ISubBorrow) return {a.bits - b.bits, a.bits < b.bits};
  uint64_t high = unsigned_high_product(a, b);
  if (op == Op::SMulExtended)
    high -= (a.is_negative() ? b.bits : 0) + (b.is_negative() ? a.bits : 0);
  return {a.bits * b.bits, high};
}

}  // namespace

std::optional<Computed> compute_integer(Op op, const Shape& result, Operands operands) {
  const auto at = [&](size_t operand, uint32_t lane) {
    return Integer{operands[operand].lane(lane), operands[operand].shape.width};
  };
  switch (op) {
    case Op::Any:
    case Op::All: {
      const auto lanes = std::span(operands[0].columns[0]).first(operands[0].shape.lanes);
      const auto set = static_cast<size_t>(std::count(lanes.begin(), lanes.end(), 1));
      return for_each_lane(result,
                           [&](uint32_t) { return set >= (op == Op::Any ? 1 : lanes.size()); });
    }
    case Op::BitFieldInsert:
    case Op::BitFieldSExtract:
    case Op::BitFieldUExtract:
      return for_each_lane(result, [&](uint32_t i) { return bit_field(op, operands, i); });
    case Op::IAddCarry:
    case Op::ISubBorrow:
    case Op::UMulExtended:
    case Op::SMulExtended: {
      Computed computed;
      for (uint32_t i = 0; i < result.lanes; ++i) {
        const auto [low, high] = extended(op, at(0, i), at(1, i));
        computed.columns[0][i] = low & ir::width_mask(result.width);
        computed.columns[1][i] = high & ir::width_mask(result.width);
      }
      return computed;
    }
    default:
      return for_each_lane(result, [&](uint32_t i) {
        if (operands.size() == 1) return unary(op, at(0, i));
        if (operands.size() == 2) return binary(op, at(0, i), at(1, i));
        return ternary(op, at(0, i), at(1, i), at(2, i));
      });
  }
}

}  // namespace sinter::eval
