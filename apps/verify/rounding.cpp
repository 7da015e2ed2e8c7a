#include <spirv/unified1/GLSL.std.450.h>

#include <utility>

#include "verify/arithmetic.hpp"
#include "verify/editor.hpp"

namespace sinter::device {
namespace {

using spv::Op;

/// A result with any of these bits set has almost surely been rounded.
constexpr std::uint32_t kLowBits = 0xff;
/// Leaves room to move a number without making it infinite.
constexpr std::uint32_t kLargestFloat = 0x7f7fff00;
/// Vulkan allows a division to be out by 2.5.
constexpr std::uint32_t kSteps = 2;
/// It allows trigonometry, powers and logarithms far more, and lavapipe takes about this much.
constexpr std::uint32_t kTranscendentalSteps = 64;

bool is_inexact(const Code& code, const Instruction& instruction) {
  switch (instruction.op) {
    case Op::OpFAdd:
    case Op::OpFSub:
    case Op::OpFMul:
    case Op::OpFDiv:
    case Op::OpFMod:
    case Op::OpFRem:
    case Op::OpDot:
    case Op::OpVectorTimesScalar:
    case Op::OpVectorTimesMatrix:
    case Op::OpMatrixTimesVector: return true;
    default: break;
  }
  const std::uint32_t number = code.glsl(instruction);
  return (number >= GLSLstd450Radians && number <= GLSLstd450InverseSqrt) ||
         (number >= GLSLstd450Length && number <= GLSLstd450Refract) || number == GLSLstd450FMix ||
         number == GLSLstd450SmoothStep || number == GLSLstd450Fma;
}

/// Moves each rounded lane of a float by a few steps, in the direction that a dial gives.
class Nudger {
 public:
  Nudger(const Code& code, Editor& out) : code_(code), out_(out) {}

  /// Defines `result` as `value`, moved. `terms` are its operands, if it is a sum or a difference.
  void move(Id value, Id float_type, std::uint32_t size, Id result, const Words& terms = {}) {
    const std::uint32_t lanes = code_.shape(float_type).lanes;
    const Id type = out_.uint_type(lanes);
    const Id word = out_.emit(Op::OpBitcast, type, {value});
    Id low = out_.emit(Op::OpBitwiseAnd, type, {word, out_.constant(kLowBits, lanes)});
    if (!terms.empty()) {
      low = out_.emit(Op::OpSelect, type,
                      {absorbs(value, terms, lanes), out_.constant(kLowBits, lanes), low});
    }
    const Id is_exact = out_.emit(Op::OpIEqual, out_.bool_type(lanes), {low, out_.zero(type)});
    const Id bit = out_.emit(Op::OpBitwiseAnd, out_.uint_type(),
                             {out_.read(Dial::Choice), out_.constant(1U << count_++ % 31)});
    const Id is_inwards = out_.emit(Op::OpIEqual, out_.bool_type(), {bit, out_.constant(0)});
    const Id steps = out_.emit(Op::OpSelect, out_.uint_type(),
                               {is_inwards, out_.constant(-size), out_.constant(size)});
    const Id moved = out_.emit(Op::OpIAdd, type, {word, out_.splat(type, lanes, steps)});
    const Id chosen = out_.emit(Op::OpSelect, type, {is_exact, word, moved});
    out_.add({Op::OpBitcast, float_type, result, {chosen}});
  }

  /// Each column goes its own way.
  Id move_columns(Id matrix) {
    const Instruction& type = code_.type_of(matrix);
    const Id column_type = type.operands[0];
    if (code_.shape(column_type).bits != 32) return matrix;
    Words columns;
    for (std::uint32_t i = 0; i < type.operands[1]; ++i) {
      columns.push_back(out_.fresh());
      move(out_.emit(Op::OpCompositeExtract, column_type, {matrix, i}), column_type, kSteps,
           columns.back());
    }
    return out_.emit(Op::OpCompositeConstruct, type.id, columns);
  }

 private:
  /// Whether one term was lost beside the other. `1e-20 - 0.5` has rounded, but its bits hide that.
  Id absorbs(Id sum, const Words& terms, std::uint32_t lanes) {
    const Id type = out_.uint_type(lanes);
    const Id boolean = out_.bool_type(lanes);
    const auto magnitude = [&](Id value) {
      return out_.emit(Op::OpBitwiseAnd, type,
                       {out_.emit(Op::OpBitcast, type, {value}), out_.constant(~0U >> 1, lanes)});
    };
    const Id a = magnitude(terms[0]);
    const Id b = magnitude(terms[1]);
    const Id is_less = out_.emit(Op::OpULessThan, boolean, {a, b});
    const Id larger = out_.emit(Op::OpSelect, type, {is_less, b, a});
    const Id smaller = out_.emit(Op::OpSelect, type, {is_less, a, b});
    const Id is_lost = out_.emit(Op::OpLogicalAnd, boolean,
                                 {out_.emit(Op::OpIEqual, boolean, {magnitude(sum), larger}),
                                  out_.emit(Op::OpINotEqual, boolean, {smaller, out_.zero(type)})});
    const Id is_finite =
        out_.emit(Op::OpULessThan, boolean, {larger, out_.constant(kLargestFloat, lanes)});
    return out_.emit(Op::OpLogicalAnd, boolean, {is_lost, is_finite});
  }

  const Code& code_;
  Editor& out_;
  std::uint32_t count_ = 0;
};

}  // namespace

Words with_rounding(const Code& code, std::uint32_t dials) {
  Editor out(code, dials);
  out.copy_globals();
  Nudger nudger(code, out);
  out.copy_body([&](Instruction instruction) {
    if (code.decoration(instruction.id, spv::Decoration::NoContraction))
      return out.add(instruction);
    // The terms of a matrix times its inverse cancel, so it is they that must move, not their sums.
    if (instruction.op == Op::OpMatrixTimesMatrix) {
      instruction.operands[0] = nudger.move_columns(instruction.operands[0]);
    }
    if (!code.shape(instruction.type).is_single() || !is_inexact(code, instruction))
      return out.add(instruction);
    const Id result = std::exchange(instruction.id, out.fresh());
    out.add(instruction);
    const std::uint32_t glsl = code.glsl(instruction);
    const bool is_transcendental = glsl >= GLSLstd450Sin && glsl <= GLSLstd450Log2;
    const bool is_sum = instruction.op == Op::OpFAdd || instruction.op == Op::OpFSub;
    nudger.move(instruction.id, instruction.type, is_transcendental ? kTranscendentalSteps : kSteps,
                result, is_sum ? instruction.operands : Words());
  });
  return out.finish();
}

}  // namespace sinter::device
