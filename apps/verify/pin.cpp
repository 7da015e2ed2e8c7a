#include "verify/pin.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>

#include "verify/editor.hpp"

namespace sinter::device {
namespace {

using spv::Op;

/// Older SPIRV-Headers lack this capability, whose defaults rule out NoContraction.
constexpr std::uint32_t kFloatControls2 = 6029;

bool is_pin(std::uint32_t decoration) {
  return spv::Decoration{decoration} == spv::Decoration::NoContraction ||
         spv::Decoration{decoration} == spv::Decoration::Invariant;
}

/// The form of an extreme that drops a NaN, or zero for any other instruction.
std::uint32_t dropping_form(const Code& code, const Instruction& instruction) {
  switch (code.glsl(instruction)) {
    case GLSLstd450FMin: return GLSLstd450NMin;
    case GLSLstd450FMax: return GLSLstd450NMax;
    case GLSLstd450FClamp: return GLSLstd450NClamp;
    default: return 0;
  }
}

bool is_float_arithmetic(const Code& code, const Instruction& instruction) {
  const Op op = instruction.op;
  if (op >= Op::OpFOrdEqual && op <= Op::OpFUnordGreaterThanEqual) return true;
  return ((op >= Op::OpFNegate && op <= Op::OpDot) || op == Op::OpExtInst) &&
         (code.shape(instruction.type).is_float || code[instruction.type].op == Op::OpTypeMatrix);
}

/// Adds the instructions that make `result` an operand of `extreme` that is NaN, if the dial is on.
void pass_nans(const Code& code, Editor& out, const Instruction& extreme, Id result) {
  const std::uint32_t lanes = code.shape(extreme.type).lanes;
  const Id truth = out.bool_type(lanes);
  const Id is_on =
      out.emit(Op::OpINotEqual, out.bool_type(), {out.read(Dial::PassesNans), out.constant(0)});
  Id value = extreme.id;
  for (const Id operand : std::span(extreme.operands).subspan(2)) {
    if (code.is_constant(operand)) continue;
    const Id is_nan = out.emit(Op::OpIsNan, truth, {operand});
    const Id passes = out.emit(Op::OpLogicalAnd, truth, {is_nan, out.splat(truth, lanes, is_on)});
    value = out.emit(Op::OpSelect, extreme.type, {passes, operand, value});
  }
  out.add({Op::OpCopyObject, extreme.type, result, {value}});
}

/// Some drivers give 0 for a power of a NaN, where `sqrt(x)` or `x * x` in its place gives the NaN.
void pass_nan_base(const Code& code, Editor& out, const Instruction& power, Id result) {
  const Id base = power.operands[2];
  const Id truth = out.bool_type(code.shape(power.type).lanes);
  const Id is_nan = out.emit(Op::OpIsNan, truth, {base});
  const Id is_zero = out.emit(Op::OpFOrdEqual, truth, {power.id, out.zero(power.type)});
  const Id is_lost = out.emit(Op::OpLogicalAnd, truth, {is_nan, is_zero});
  out.add({Op::OpSelect, power.type, result, {is_lost, base, power.id}});
}

bool samples(Op op) {
  return (op >= Op::OpImageSampleImplicitLod && op <= Op::OpImageDrefGather &&
          op != Op::OpImageFetch) ||
         op == Op::OpImageQueryLod ||
         (op >= Op::OpImageSparseSampleImplicitLod && op <= Op::OpImageSparseDrefGather &&
          op != Op::OpImageSparseFetch);
}

/// Replaces each lane that is zero, or whose square or reciprocal might not be finite.
Id tame_coordinate(const Code& code, Editor& out, Id coordinate) {
  constexpr std::uint32_t kLeast = std::bit_cast<std::uint32_t>(0x1p-60F);
  constexpr std::uint32_t kGreatest = std::bit_cast<std::uint32_t>(0x1p60F);
  const auto [lanes, bits, is_float] = code.shape(code[coordinate].type);
  if (!is_float || bits != 32) return coordinate;
  const Id type = out.uint_type(lanes);
  const Id word = out.emit(Op::OpBitcast, type, {coordinate});
  const Id magnitude = out.emit(Op::OpBitwiseAnd, type, {word, out.constant(~0U >> 1, lanes)});
  const Id excess = out.emit(Op::OpISub, type, {magnitude, out.constant(kLeast, lanes)});
  const Id is_tame = out.emit(Op::OpULessThan, out.bool_type(lanes),
                              {excess, out.constant(kGreatest - kLeast, lanes)});
  const Id tame = out.emit(Op::OpSelect, type, {is_tame, word, out.constant(kLeast, lanes)});
  return out.emit(Op::OpBitcast, code[coordinate].type, {tame});
}

/// A driver may square a scalar to find its length, which overflows where `abs` does not.
void shorten_length(const Code& code, Editor& out, Instruction& instruction) {
  const std::uint32_t glsl = code.glsl(instruction);
  Words& operands = instruction.operands;
  if ((glsl != GLSLstd450Length && glsl != GLSLstd450Distance) ||
      code[operands[2]].type != instruction.type) {
    return;
  }
  if (glsl == GLSLstd450Distance) {
    operands[2] = out.emit(Op::OpFSub, instruction.type, {operands[2], operands[3]});
  }
  operands = {operands[0], GLSLstd450FAbs, operands[2]};
}

}  // namespace

bool has_pins(const Code& code) {
  return code.has_capability(kFloatControls2) ||
         std::ranges::any_of(code.head(), [](const Instruction& instruction) {
           return (instruction.op == Op::OpDecorate && is_pin(instruction.operands[1])) ||
                  (instruction.op == Op::OpMemberDecorate && is_pin(instruction.operands[2]));
         });
}

bool has_extremes(const Code& code) {
  return std::ranges::any_of(code.body(), [&](const Instruction& instruction) {
    return dropping_form(code, instruction) != 0;
  });
}

Words with_pins(const Code& code, std::uint32_t dials, bool clear_shared) {
  const bool may_decorate = !code.has_capability(kFloatControls2);
  Editor out(code, dials);
  out.copy_globals([&](Instruction& global) {
    const bool is_unset = global.op == Op::OpVariable && global.operands.size() == 1;
    if (!clear_shared || !is_unset || code.storage(global.id) != spv::StorageClass::Workgroup)
      return;
    // Blocks overlap, and only one of them may have an initialiser.
    const Id type = code.pointee(global.id);
    if (!code.decoration(type, spv::Decoration::Block)) global.operands.push_back(out.zero(type));
  });
  out.copy_body([&](Instruction instruction) {
    if (samples(instruction.op))
      instruction.operands[1] = tame_coordinate(code, out, instruction.operands[1]);
    // Unrolling changes no result, and can take the driver many seconds.
    if (instruction.op == Op::OpLoopMerge)
      instruction.operands[2] &= ~word_of(spv::LoopControlMask::Unroll);
    shorten_length(code, out, instruction);
    const Id result = instruction.id;
    const std::uint32_t form = dropping_form(code, instruction);
    const bool is_power = code.glsl(instruction) == GLSLstd450Pow;
    if (form != 0) instruction.operands[1] = form;
    if (form != 0 || is_power) instruction.id = out.fresh();
    if (may_decorate && is_float_arithmetic(code, instruction) &&
        !code.decoration(instruction.id, spv::Decoration::NoContraction)) {
      out.decorate(instruction.id, spv::Decoration::NoContraction);
    }
    out.add(instruction);
    if (form != 0) pass_nans(code, out, instruction, result);
    if (is_power) pass_nan_base(code, out, instruction, result);
  });
  return out.finish();
}

}  // namespace sinter::device
