#include "spirv/flow_graph.hpp"

#include <algorithm>
#include <utility>

#include "ir/kernels.hpp"
#include "ir/types.hpp"

namespace sinter::spirv {
namespace {

bool ends_block(Op op) {
  return grammar::has(op, Trait::Terminator) || op == Op::Branch || op == Op::BranchConditional ||
         op == Op::Switch;
}

bool is_join(const Block* block) { return block->forward_edges > 1 && !block->is_structural; }

Block* common_dominator(Block* a, Block* b) {
  while (a != b) {
    Block*& lower = a->postorder < b->postorder ? a : b;
    lower = lower->dominator;
  }
  return a;
}

}  // namespace

FlowGraph::Range FlowGraph::scan(RawInst& at, RawInst end) {
  const auto first = static_cast<uint32_t>(blocks_.size());
  for (; at != end; at = at.next()) {
    const Op op = at.op();
    if (op == Op::FunctionEnd) return {first, static_cast<uint32_t>(blocks_.size()) - first};
    if (op != Op::Label) {
      if (decoder_.skip_stray_debug_info(at)) continue;
      invalid("Op", grammar::name(op), " stands outside any block");
    }
    decoder_.define_label(at.word(0), static_cast<uint32_t>(blocks_.size()));
    at = scan_block(blocks_.push_back({.id = at.word(0), .first = at.next()}), end);
    if (at == end) break;
  }
  invalid("the module is truncated: its last function has no end");
}

/// Returns its terminator, or `end`.
RawInst FlowGraph::scan_block(Block& block, RawInst end) {
  const bool may_be_wide = module_.features.has(ir::Feature::Int64);
  // llvm-spirv may repeat a loop's merge instruction, and put code after it.
  bool must_end = false;
  for (RawInst at = block.first; at != end; at = at.next()) {
    const Op op = at.op();
    if (!must_end && (op == Op::Store || grammar::has(op, Trait::HasType))) {
      if (op == Op::Phi) block.has_phis = true;
      if (may_be_wide && op != Op::Store) note_width(at);
    } else if (ends_block(op)) {
      return block.terminator = at;
    } else if (op == Op::Label || op == Op::FunctionEnd) {
      invalid("block ", block.id, " has no terminator");
    } else if (must_end) {
      if (!is_line(op)) invalid("the merge instruction of block ", block.id, " is not at its end");
    } else if (op == Op::SelectionMerge || op == Op::LoopMerge) {
      block.merge = at;
      must_end = !is_kernel(module_);
    }
  }
  return end;
}

// The targets of an OpSwitch cannot be found without the type of its selector, and are needed
// before any code is read.
void FlowGraph::note_width(RawInst raw) {
  if (ir::facts(module_, decoder_.mention(raw.word(0))).width == 64) {
    wide_values_.insert(decoder_.mention(raw.word(1)));
  }
}

size_t FlowGraph::literal_width(RawInst op_switch) const {
  const ir::Value selector = decoder_.mention(op_switch.word(0));
  return wide_values_.contains(selector) || ir::facts_of(module_, selector).width == 64 ? 2 : 1;
}

Block& FlowGraph::block(uint32_t id) {
  const size_t first = current_.data() - blocks_.data();
  const size_t index = decoder_.block_of(id).value_or(UINT32_MAX) - first;
  if (index >= current_.size()) invalid("id ", id, " is not a block of the function that uses it");
  return current_[index];
}

void FlowGraph::add_successors(Block& from) {
  from.first_successor = static_cast<uint32_t>(successors_.size());
  const RawInst branch = from.terminator;
  const Op op = branch.op();
  const auto add = [&](size_t index) {
    Block& to = block(branch.word(index));
    to.is_structural = to.is_structural || op == Op::Switch;
    if (std::exchange(to.last_predecessor, &from) != &from) successors_.push_back(&to);
  };
  if (op == Op::Branch) {
    add(0);
  } else if (op == Op::BranchConditional) {
    add(1);
    add(2);
  } else if (op == Op::Switch) {
    add(1);
    const size_t width = literal_width(branch);
    for (size_t i = 2; i < branch.words().size(); i += width + 1) add(i + width);
  }
  from.successor_count = static_cast<uint32_t>(successors_.size()) - from.first_successor;
  if (from.merge) block(from.merge.word(0)).is_structural = true;
  // A header that is its own continue target may still be a join of the code before the loop.
  if (from.is_loop_header() && from.merge.word(1) != from.id) {
    block(from.merge.word(1)).is_structural = true;
  }
}

void FlowGraph::select(Range function) {
  current_ = std::span(blocks_).subspan(function.first, function.count);
  successors_.clear();
}

void FlowGraph::analyze(Range function) {
  select(function);
  bool may_lack_merge = false;
  postorder_.clear();
  const auto enter = [&](Block& block) {
    block.is_reachable = block.is_on_path = true;
    if (!block.merge && block.terminator.op() == Op::Switch) {
      unstructured("the OpSwitch of block ", block.id, " has no OpSelectionMerge");
    }
    add_successors(block);
    path_.push_back({&block, 0});
  };
  enter(current_.front());
  while (!path_.empty()) {
    auto& [from, visited] = path_.back();
    if (visited == from->successor_count) {
      may_lack_merge = may_lack_merge || selects_without_merge(*from);
      from->is_on_path = false;
      from->postorder = static_cast<uint32_t>(postorder_.size());
      postorder_.push_back(from);
      path_.pop_back();
      continue;
    }
    Block& to = *successors_[from->first_successor + visited++];
    if (to.is_on_path) {
      if (!to.is_loop_header()) {
        unstructured("block ", to.id, " heads a loop but has no OpLoopMerge");
      }
      continue;
    }
    ++to.forward_edges;
    if (!to.is_reachable) enter(to);
  }
  if (may_lack_merge) check_selections();
  if (std::any_of(postorder_.begin(), postorder_.end(), is_join)) find_joins();
}

bool FlowGraph::selects_without_merge(const Block& block) {
  return block.successor_count == 2 && !block.merge &&
         std::ranges::none_of(successors(block), &Block::is_structural);
}

// spirv-val lets a branch go without a merge if an earlier selection has one of its targets too.
// That selection may have only one target, or be code that never runs.
void FlowGraph::check_selections() {
  const auto select_targets = [&](const Block& from) {
    for (Block* to : successors(from)) to->is_selected = true;
  };
  for (const Block& from : current_) {
    const bool is_conditional = from.terminator.op() == Op::BranchConditional;
    if (is_conditional && !from.is_reachable) {
      for (const size_t word : {1U, 2U}) block(from.terminator.word(word)).is_selected = true;
    } else if (is_conditional && (from.merge || from.successor_count == 1)) {
      select_targets(from);
    }
  }
  for (size_t i = postorder_.size(); i-- != 0;) {
    const Block& from = *postorder_[i];
    if (selects_without_merge(from) &&
        std::ranges::none_of(successors(from), &Block::is_selected)) {
      unstructured("block ", from.id, " selects but has no OpSelectionMerge");
    }
    if (from.successor_count > 1) select_targets(from);
  }
}

// With back edges left out the graph is acyclic, so one sweep finds the dominators.
void FlowGraph::find_joins() {
  for (size_t i = postorder_.size(); i-- != 0;) {
    Block* from = postorder_[i];
    if (is_join(from)) from->next_join = std::exchange(from->dominator->first_join, from);
    for (Block* to : successors(*from)) {
      if (to->postorder >= from->postorder) continue;
      to->dominator = to->dominator != nullptr ? common_dominator(to->dominator, from) : from;
    }
  }
}

}  // namespace sinter::spirv
