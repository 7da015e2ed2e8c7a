// A derivative is undefined if another pixel of the quad has returned, or taken another branch.
// Lavapipe then reads whatever that pixel's register holds, which depends on the shape of the code.
// A ballot shows who is still here. It may leave out helper invocations, so a quad on the edge of a
// triangle may always count as broken.
#include <algorithm>
#include <utility>

#include "verify/arithmetic.hpp"
#include "verify/editor.hpp"

namespace sinter::device {
namespace {

using spv::Op;

bool chooses_level(Op op) {
  return op == Op::OpImageSampleImplicitLod || op == Op::OpImageSampleDrefImplicitLod ||
         op == Op::OpImageSampleProjImplicitLod || op == Op::OpImageSampleProjDrefImplicitLod;
}

bool needs_quad(Op op) {
  return chooses_level(op) || (op >= Op::OpDPdx && op <= Op::OpFwidthCoarse) ||
         op == Op::OpImageQueryLod;
}

bool diverges(Op op) { return op == Op::OpBranchConditional || op == Op::OpSwitch; }

bool names_helpers(const Instruction& instruction) {
  return instruction.op == Op::OpIsHelperInvocationEXT ||
         (instruction.op == Op::OpDecorate &&
          instruction.operands[1] == word_of(spv::Decoration::BuiltIn) &&
          instruction.operands[2] == word_of(spv::BuiltIn::HelperInvocation));
}

bool discards(Op op) {
  return op == Op::OpKill || op == Op::OpTerminateInvocation ||
         op == Op::OpDemoteToHelperInvocation;
}

class QuadMender {
 public:
  QuadMender(const Code& code, std::uint32_t dials) : code_(code), out_(code, dials) {}

  Words run() {
    out_.require(spv::Capability::GroupNonUniformBallot);
    out_.require_version(kHasSubgroups);
    out_.copy_globals();
    out_.copy_body([&](const Instruction& instruction) {
      needs_quad(instruction.op) ? mend(instruction) : out_.add(instruction);
    });
    return out_.finish();
  }

 private:
  static constexpr std::uint32_t kHasSubgroups = 0x10300;

  /// A quad is four neighbours in a subgroup, from a multiple of four.
  Id is_quad_whole() {
    const Id word = out_.uint_type();
    const auto with = [&](Op op, Id a, std::uint32_t b) {
      return out_.emit(op, word, {a, out_.constant(b)});
    };
    const Id subgroup = out_.constant(word_of(spv::Scope::Subgroup));
    const Id truth = out_.declare(Op::OpConstantTrue, out_.bool_type(), {});
    const Id here = out_.emit(Op::OpGroupNonUniformBallot, out_.uint_type(4), {subgroup, truth});
    const Id lane =
        out_.emit(Op::OpGroupNonUniformBallotBitCount, word,
                  {subgroup, word_of(spv::GroupOperation::ExclusiveScan), out_.constant(~0U, 4)});
    const Id near =
        out_.emit(Op::OpVectorExtractDynamic, word, {here, with(Op::OpShiftRightLogical, lane, 5)});
    const Id own =
        out_.emit(Op::OpShiftRightLogical, word, {near, with(Op::OpBitwiseAnd, lane, 28)});
    return out_.emit(Op::OpIEqual, out_.bool_type(),
                     {with(Op::OpBitwiseAnd, own, 15), out_.constant(15)});
  }

  Id dial_as(Id type) { return out_.emit(Op::OpConvertUToF, type, {out_.read(Dial::Choice)}); }

  Id sample_at_dial(const Instruction& sample) {
    using Mask = spv::ImageOperandsMask;
    const bool compares = sample.op == Op::OpImageSampleDrefImplicitLod ||
                          sample.op == Op::OpImageSampleProjDrefImplicitLod;
    const std::size_t mask_at = compares ? 3 : 2;
    Words operands = sample.operands;
    if (operands.size() == mask_at) operands.push_back(0);
    const std::uint32_t mask = operands[mask_at];
    // The bias is the first of the optional operands, as a level will be. The least level is the
    // last.
    if ((mask & word_of(Mask::MinLod)) != 0) operands.pop_back();
    if ((mask & word_of(Mask::Bias)) == 0) operands.insert(operands.begin() + mask_at + 1, 0);
    operands[mask_at] = (mask & ~word_of(Mask::Bias | Mask::MinLod)) | word_of(Mask::Lod);
    operands[mask_at + 1] = dial_as(out_.type(Op::OpTypeFloat, {32}));
    // Each explicit form follows its implicit one.
    return out_.emit(Op{word_of(sample.op) + 1}, sample.type, std::move(operands));
  }

  void mend(Instruction instruction) {
    const Id type = instruction.type;
    const std::uint32_t lanes = code_.shape(type).lanes;
    const Id result = std::exchange(instruction.id, out_.fresh());
    out_.add(instruction);
    const Id fixed =
        chooses_level(instruction.op)
            ? sample_at_dial(instruction)
            : out_.splat(type, lanes, dial_as(lanes == 1 ? type : code_[type].operands[0]));
    const Id is_whole = out_.splat(out_.bool_type(lanes), lanes, is_quad_whole());
    out_.add({Op::OpSelect, type, result, {is_whole, instruction.id, fixed}});
  }

  const Code& code_;
  Editor out_;
};

}  // namespace

bool may_lose_quads(const Code& code) {
  const auto has = [&](auto kind) {
    return std::ranges::any_of(code.body(), kind, &Instruction::op);
  };
  return has(needs_quad) && has(diverges) && !has(discards) &&
         std::ranges::none_of(code.all(), names_helpers);
}

Words with_fixed_derivatives(const Code& code, std::uint32_t dials) {
  return QuadMender(code, dials).run();
}

}  // namespace sinter::device
