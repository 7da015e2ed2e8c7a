#include "verify/flow.hpp"

#include <algorithm>
#include <utility>

#include "sinter/sinter.hpp"
#include "verify/editor.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

using spv::Op;

/// DebugLine, in NonSemantic.Shader.DebugInfo.100.
constexpr std::uint32_t kDebugLine = 103;
/// A mark is an OpEmitStreamVertex, which has an effect and needs no declarations. Its stream is
/// this, which no device has, plus the index of its block.
constexpr std::uint32_t kFirstMark = 1 << 16;

std::uint32_t line_of(const Code& code, const Instruction& debug) {
  if (debug.op == Op::OpLine) return debug.operands[1];
  if (debug.op != Op::OpExtInst || debug.operands[1] != kDebugLine) return 0;
  return static_cast<std::uint32_t>(code.number(debug.operands.at(3)).value_or(0));
}

Words targets_of(const Code& code, const Instruction& terminator) {
  const Words& operands = terminator.operands;
  if (terminator.op == Op::OpBranch) return operands;
  if (terminator.op == Op::OpBranchConditional) return {operands[1], operands[2]};
  if (terminator.op != Op::OpSwitch) return {};
  Words targets = {operands[1]};
  const std::size_t step = code.shape(code[operands[0]].type).bits == 64 ? 3 : 2;
  for (std::size_t at = 1 + step; at < operands.size(); at += step) targets.push_back(operands[at]);
  return targets;
}

Words with_marks(const Flow& flow) {
  Editor out(flow.code());
  out.copy_globals();
  const auto mark = [&](Id label) {
    out.effect(Op::OpEmitStreamVertex, {out.constant(kFirstMark + flow.index_of(label))});
  };
  out.copy_body([&](const Instruction& instruction) { out.add(instruction); }, mark);
  return out.finish();
}

}  // namespace

Flow::Flow(const Stage& stage, const Frozen& frozen) : stage_(stage), code_(stage.binary().spirv) {
  entry_point_ = &*std::ranges::find_if(code_.head(), [&](const Instruction& instruction) {
    return instruction.op == Op::OpEntryPoint &&
           instruction.operands[0] == stage.entry().execution_model &&
           instruction.text(2) == stage.entry().name;
  });
  read_blocks();
  mark_reachable();
  if (std::ranges::any_of(blocks_, &Block::branches)) unmark_constant_branches(frozen);
}

void Flow::read_blocks() {
  Id function = 0;
  // Of the loops that the blocks so far have opened and not closed.
  Words loop_merges;
  for (const Instruction& instruction : code_.body()) {
    const Op op = instruction.op;
    if (op == Op::OpFunction) function = instruction.id;
    if (op == Op::OpFunctionEnd) function = 0;
    if (op == Op::OpLabel) {
      indices_.try_emplace(function, count_of(blocks_));
      indices_[instruction.id] = count_of(blocks_);
      const bool follows_loop = std::erase(loop_merges, instruction.id) != 0;
      blocks_.push_back({.label = instruction.id,
                         .function = function,
                         .is_in_loop = !loop_merges.empty(),
                         .follows_loop = follows_loop});
    }
    if (blocks_.empty() || blocks_.back().function != function) continue;
    Block& block = blocks_.back();
    if (code_.is_debug(instruction)) {
      if (block.line == 0) block.line = line_of(code_, instruction);
    } else if (op != Op::OpLabel && op != Op::OpVariable) {
      ++block.weight;
      block.terminator = &instruction;
    }
    if (op == Op::OpFunctionCall) block.callees.push_back(instruction.operands[0]);
    if (op == Op::OpLoopMerge) {
      block.heads_loop = block.is_in_loop = true;
      loop_merges.push_back(instruction.operands[0]);
    }
  }
  for (Block& block : blocks_) {
    block.successors = targets_of(code_, *block.terminator);
    for (std::uint32_t& target : block.successors) target = index_of(target);
    std::erase_if(block.callees, [&](Id callee) { return !indices_.contains(callee); });
    for (std::uint32_t& callee : block.callees) callee = index_of(callee);
  }
}

void Flow::mark_reachable() {
  std::vector<std::uint32_t> pending = {index_of(entry_point_->operands[1])};
  while (!pending.empty()) {
    Block& block = blocks_[pending.back()];
    pending.pop_back();
    if (std::exchange(block.is_live, true)) continue;
    pending.insert(pending.end(), block.successors.begin(), block.successors.end());
    pending.insert(pending.end(), block.callees.begin(), block.callees.end());
  }
}

// Constants reach branches through variables and calls, which it takes an optimiser to follow: a
// block is dead if Sinter removes a mark in it. A fault there could only flatter the share, since
// data is still steered towards such a block, and is compared if it gets there.
void Flow::unmark_constant_branches(const Frozen& frozen) {
  const Words marked = with_marks(*this);
  const auto optimised = optimize(
      std::as_bytes(std::span(marked)),
      {.exact = true,
       .specializations = declared_by(stage_.binary(), frozen),
       .freeze_specialization = frozen.all,
       .ignore_missing = true,
       .uniforms = frozen.misses_uniforms ? std::vector<UniformValue>() : frozen.uniforms});
  if (!optimised) return;
  const Code left(*optimised);
  std::vector<bool> survives(blocks_.size());
  for (const Instruction& instruction : left.body()) {
    if (instruction.op != Op::OpEmitStreamVertex) continue;
    const auto stream = left.number(instruction.operands[0]);
    if (!stream) return;
    if (*stream >= kFirstMark) survives.at(static_cast<std::size_t>(*stream) - kFirstMark) = true;
  }
  for (std::size_t i = 0; i < blocks_.size(); ++i) blocks_[i].is_live &= survives[i];
}

std::string Flow::describe(const Block& block) const {
  // glslang adds the types of the parameters to a name.
  const std::string_view name = code_.name(block.function);
  return concat("function ",
                name.empty() ? concat("%", block.function) : concat(name.substr(0, name.find('('))),
                block.line != 0 ? concat(", line ", block.line) : concat(", label %", block.label));
}

}  // namespace sinter::device
