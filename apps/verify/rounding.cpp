#include <spirv/unified1/GLSL.std.450.h>

#include <utility>

#include "verify/arithmetic.hpp"
#include "verify/editor.hpp"

namespace sinter::device {
namespace {

using spv::Op;

/// A result with any of these bits set has almost surely been rounded.
constexpr std::uint32_t kLowBits = 0xff;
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

}  // namespace

Words with_rounding(const Code& code, std::uint32_t dials) {
  Editor out(code, dials);
  out.copy_globals();
  std::uint32_t count = 0;
  out.copy_body([&](Instruction instruction) {
    const auto [lanes, bits, is_float] = code.shape(instruction.type);
    if (!is_float || bits != 32 || !is_inexact(code, instruction) ||
        code.decoration(instruction.id, spv::Decoration::NoContraction)) {
      return out.add(instruction);
    }
    const Id result = std::exchange(instruction.id, out.fresh());
    out.add(instruction);
    const Id type = out.uint_type(lanes);
    const Id word = out.emit(Op::OpBitcast, type, {instruction.id});
    const Id low = out.emit(Op::OpBitwiseAnd, type, {word, out.constant(kLowBits, lanes)});
    const Id is_exact = out.emit(Op::OpIEqual, out.bool_type(lanes), {low, out.zero(type)});
    const Id bit = out.emit(Op::OpBitwiseAnd, out.uint_type(),
                            {out.read(Dial::Rounding), out.constant(1U << count++ % 31)});
    const Id is_inwards = out.emit(Op::OpIEqual, out.bool_type(), {bit, out.constant(0)});
    const std::uint32_t glsl = code.glsl(instruction);
    const std::uint32_t size =
        glsl >= GLSLstd450Sin && glsl <= GLSLstd450Log2 ? kTranscendentalSteps : kSteps;
    const Id steps = out.emit(Op::OpSelect, out.uint_type(),
                              {is_inwards, out.constant(-size), out.constant(size)});
    const Id moved = out.emit(Op::OpIAdd, type, {word, out.splat(type, lanes, steps)});
    const Id chosen = out.emit(Op::OpSelect, type, {is_exact, word, moved});
    out.add({Op::OpBitcast, instruction.type, result, {chosen}});
  });
  return out.finish();
}

}  // namespace sinter::device
