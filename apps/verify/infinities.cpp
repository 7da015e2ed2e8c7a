// Interpolation subtracts, and so makes a NaN of an infinity. A large finite number stands in for
// each on its way, and comes through but for its last bits.
#include <utility>

#include "verify/arithmetic.hpp"
#include "verify/editor.hpp"

namespace sinter::device {
namespace {

using spv::Op;

constexpr std::uint32_t kSignBit = 0x80000000;
constexpr std::uint32_t kTrueInfinity = 0x7f800000;
/// About 1.4e30.
constexpr std::uint32_t kStandIn = 0x719157e4;
constexpr std::uint32_t kInterpolationError = 256;

/// Whether it points to floats in a variable of that storage that has a Location.
bool points_to_varying(const Code& code, Id pointer, spv::StorageClass storage) {
  if (code.storage(pointer) != storage || !code.shape(code.pointee(pointer)).is_single())
    return false;
  while (is_access_chain(code[pointer])) pointer = code[pointer].operands[0];
  return code.decoration(pointer, spv::Decoration::Location).has_value();
}

/// Each lane whose magnitude is within `slack` of `from` gets the magnitude `to`.
Id exchange_magnitude(const Code& code, Editor& out, Id value, Id float_type, std::uint32_t from,
                      std::uint32_t slack, std::uint32_t to) {
  const std::uint32_t lanes = code.shape(float_type).lanes;
  const Id type = out.uint_type(lanes);
  const auto with = [&](Op op, Id a, std::uint32_t b) {
    return out.emit(op, type, {a, out.constant(b, lanes)});
  };
  const Id word = out.emit(Op::OpBitcast, type, {value});
  const Id excess = with(Op::OpISub, with(Op::OpBitwiseAnd, word, ~kSignBit), from - slack);
  const Id is_near = out.emit(Op::OpULessThanEqual, out.bool_type(lanes),
                              {excess, out.constant(2 * slack, lanes)});
  const Id other = with(Op::OpBitwiseOr, with(Op::OpBitwiseAnd, word, kSignBit), to);
  return out.emit(Op::OpBitcast, float_type,
                  {out.emit(Op::OpSelect, type, {is_near, other, word})});
}

}  // namespace

Words with_interpolated_infinities(const Code& code, spv::StorageClass side) {
  Editor out(code);
  out.copy_globals();
  out.copy_body([&](Instruction instruction) {
    const bool is_access = instruction.op == Op::OpLoad || instruction.op == Op::OpStore;
    if (!is_access || !points_to_varying(code, instruction.operands[0], side))
      return out.add(instruction);
    const Id type = code.pointee(instruction.operands[0]);
    if (instruction.op == Op::OpStore) {
      Id& value = instruction.operands[1];
      value = exchange_magnitude(code, out, value, type, kTrueInfinity, 0, kStandIn);
      return out.add(instruction);
    }
    const Id result = std::exchange(instruction.id, out.fresh());
    out.add(instruction);
    const Id value = exchange_magnitude(code, out, instruction.id, type, kStandIn,
                                        kInterpolationError, kTrueInfinity);
    out.add({Op::OpCopyObject, type, result, {value}});
  });
  return out.finish();
}

}  // namespace sinter::device
