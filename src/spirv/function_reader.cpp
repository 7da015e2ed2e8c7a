#include "spirv/function_reader.hpp"

#include <array>
#include <utility>

#include "support/stack.hpp"

namespace sinter::spirv {

using namespace ir;

void FunctionReader::read(const Body& body) {
  graph_.analyze(body.blocks);
  states_.clear();
  states_.resize(body.blocks.count);
  for (const Block& block : graph_.blocks()) {
    if (block.is_reachable) state(block).phis = code_.collect_phis(block);
  }
  Block& entry = graph_.blocks().front();
  start_function(body.function, entry.is_loop_header());
  frames_.clear();
  frames_.push_back({});
  read_region(function_->body(), {&entry});
  for (const Block& block : graph_.blocks()) {
    if (!state(block).is_read) code_.skip(block);
  }
}

/// Reads on from `next` to the end of `region`, where the builder is.
void FunctionReader::read_region(RegionId region, Next next) {
  if (stack_is_low()) return on_fresh_stack([&] { read_region(region, std::move(next)); });
  escapes_.open(region);
  while (next.block != nullptr) {
    Block& block = *next.block;
    if (std::exchange(state(block).is_read, true)) {
      unstructured("control flow is not structured at block ", block.id);
    }
    if (block.is_loop_header()) {
      next = read_loop(block, std::move(next));
      continue;
    }
    define_phis(state(block).phis, next.label, next.inputs);
    next = read_block(block);
  }
  escapes_.close(region);
}

FunctionReader::Next FunctionReader::read_block(Block& block) {
  read_code(block);
  if (!block.is_selection_header()) return read_joins(block, block.first_join);

  const Op op = block.terminator.op();
  if (op != Op::BranchConditional && op != Op::Switch) {
    invalid("block ", block.id, " has an OpSelectionMerge but does not select");
  }
  // With joins in the selection, a Scope around it all takes over its merge.
  Block& merge = graph_.block(block.merge.word(0));
  const Value construct = block.first_join != nullptr ? open(Op::Scope) : open_selection(block);
  Frame frame = frames_.back();
  frame.current_case = nullptr;
  if (op == Op::Switch) frame.switch_depth = frames_.size() + 1;
  frames_.push_back(frame);
  give_label(merge, module_[construct].merge());
  if (block.first_join != nullptr) {
    fill_scope(construct, block, block.first_join);
  } else {
    read_selection(block, construct);
  }
  frames_.pop_back();
  return resume_at(&merge, construct);
}

/// Reads the terminator of `block` inside a Scope for each of `joins`.
FunctionReader::Next FunctionReader::read_joins(Block& block, Block* joins) {
  if (joins == nullptr) return read_terminator(block);
  const Value scope = open(Op::Scope);
  give_label(*joins, module_[scope].merge());
  fill_scope(scope, block, joins->next_join);
  return resume_at(joins, scope);
}

void FunctionReader::fill_scope(Value scope, Block& block, Block* joins) {
  if (stack_is_low()) return on_fresh_stack([&] { fill_scope(scope, block, joins); });
  const RegionId body = module_.first_region(module_[scope]);
  enter(body);
  read_region(body, read_joins(block, joins));
}

FunctionReader::Next FunctionReader::read_terminator(Block& block) {
  const RawInst raw = block.terminator;
  const Op op = raw.op();
  if (op == Op::Branch) return branch(block, graph_.block(raw.word(0)));
  const bool is_selection = block.is_selection_header();
  if (op == Op::BranchConditional && !is_selection) return read_conditional(block);
  if (is_selection) {
    const Value construct = open_selection(block);
    read_selection(block, construct);
    return resume_at(nullptr, construct);
  }
  if (op == Op::Switch)
    unstructured("the OpSwitch of block ", block.id, " has no OpSelectionMerge");
  if (frames_.back().continuing && op != Op::Unreachable) {
    unstructured("block ", block.id, " leaves the function from a continue construct");
  }
  read_exit(block);
  return {};
}

FunctionReader::Next FunctionReader::read_loop(Block& header, Next entry) {
  const BlockReader::PhiRange phis = state(header).phis;
  const Value loop = open_loop(header, phis, entry.label, entry.inputs);
  const RegionId body = module_.first_region(module_[loop]);
  const RegionId continuing = module_[body].next;

  Block& merge = graph_.block(header.merge.word(0));
  Block& continue_target = graph_.block(header.merge.word(1));
  frames_.push_back({.loop_depth = frames_.size() + 1, .continuing = frames_.back().continuing});
  give_label(merge, module_[loop].merge());
  give_label(continue_target, continuing);
  enter(body);
  read_region(body, read_block(header));

  state(continue_target).label = {};
  const bool continues = escapes_.seal(continuing);
  builder_.move_to_end(continuing);
  if (continues && &continue_target != &header) {
    frames_.back().continuing = continuing;
    give_label(header, body);
    read_region(continuing, {.block = &continue_target, .label = continuing});
    state(header).label = {};
  } else {
    jump(body, module_[continues ? continuing : body].params.first(phis.count));
    escapes_.close(continuing);
  }
  frames_.pop_back();
  return resume_at(&merge, loop);
}

void FunctionReader::read_selection(Block& header, Value construct) {
  if (module_[construct].op == Op::Switch) return read_cases(header, construct);
  size_t target = 1;
  for (const RegionId arm : module_.regions(module_[construct])) {
    builder_.move_to_end(arm);
    read_region(arm, branch(header, graph_.block(header.terminator.word(target++))));
  }
}

/// A conditional branch with no merge of its own, which should have an exit on one side.
FunctionReader::Next FunctionReader::read_conditional(Block& block) {
  const RawInst raw = block.terminator;
  const std::array<Block*, 2> targets = {&graph_.block(raw.word(1)), &graph_.block(raw.word(2))};
  if (targets[0] == targets[1]) return branch(block, *targets[0]);
  const Value condition = code_.use(raw.word(0));
  const BlockState& if_true = state(*targets[0]);
  const BlockState& if_false = state(*targets[1]);
  if (!if_true.label && !if_false.label) {
    const Value construct = open(Op::If, {condition}, {0});
    read_selection(block, construct);
    return resume_at(nullptr, construct);
  }
  // The side that goes less far carries on in this region.
  const auto distance = [&](const BlockState& target) {
    if (!target.label) return size_t{0};
    const bool is_merge = module_[target.label].kind == RegionKind::Merge;
    return 1 + 2 * (frames_.size() - target.depth) + (is_merge ? 1 : 0);
  };
  const bool exits_if_true = distance(if_true) > distance(if_false);
  Block& exit = *targets[exits_if_true ? 0 : 1];
  Block& rest = *targets[exits_if_true ? 1 : 0];

  const RegionId exit_label = checked_label(block, exit);
  const RegionId rest_label = state(rest).label;
  const bool leaves_continuing = is_loop_around(exit_label, frames_.back().continuing);
  if (leaves_continuing && module_[rest_label].kind != RegionKind::Body) {
    unstructured("block ", block.id, " leaves a continue construct before its back edge");
  }
  // Both sides' inputs come first: nothing may stand between a loop's test and its back edge.
  const std::vector<Value> exit_inputs = code_.phi_inputs(state(exit).phis, block);
  std::vector<Value> rest_inputs = code_.phi_inputs(state(rest).phis, block);
  const Value test = builder_.construct(Op::If, {condition}, {0});
  code_.finish(test);
  bool is_leaving = exits_if_true;
  for (const RegionId arm : module_.regions(module_[test])) {
    builder_.move_to_end(arm);
    is_leaving ? jump(exit_label, exit_inputs) : jump(module_[test].merge(), {});
    is_leaving = !is_leaving;
  }
  builder_.move_to_end(module_[test].parent);
  return branch(block, rest, std::move(rest_inputs));
}

void FunctionReader::read_cases(Block& header, Value construct) {
  const std::vector<Case> cases = add_cases(header, construct);
  const LocationId location = module_[construct].location;
  for (const Case& entry : cases) {
    // A block that has a label belongs to another construct, and the case only jumps there.
    if (state(*entry.block).label) continue;
    add_case_params(header, entry.region, state(*entry.block).phis);
    give_label(*entry.block, entry.region);
  }
  for (const Case& entry : cases) {
    frames_.back().current_case = is_exit(entry) ? nullptr : entry.block;
    builder_.move_to_end(entry.region);
    builder_.set_location(location);
    if (is_exit(entry)) {
      read_region(entry.region, branch(header, *entry.block));
      continue;
    }
    // A case that heads a loop has another label while that is read.
    state(*entry.block).label = {};
    read_region(entry.region, {.block = entry.block, .label = entry.region});
    give_label(*entry.block, entry.region);
  }
  frames_.back().current_case = nullptr;
  order_cases(construct, cases);
}

/// Links the cases so that each comes just before the one that it falls into.
void FunctionReader::order_cases(Value construct, const std::vector<Case>& cases) {
  RegionId previous = module_[construct].merge();
  size_t linked = 0;
  for (const Case& head : cases) {
    if (!is_exit(head) && state(*head.block).is_fallen_into) continue;
    for (const Case* entry = &head; entry != nullptr; ++linked) {
      module_.edit(std::exchange(previous, entry->region)).next = entry->region;
      const Block* next = is_exit(*entry) ? nullptr : state(*entry->block).falls_to;
      entry = next != nullptr ? &cases[next->case_index] : nullptr;
    }
  }
  module_.edit(previous).next = {};
  if (linked != cases.size()) unstructured("the cases of a switch fall through in a circle");
  for (const Case& entry : cases) {
    if (!is_exit(entry)) state(*entry.block).label = {};
  }
}

void FunctionReader::give_label(Block& block, RegionId label) {
  BlockState& target = state(block);
  if (target.label) unstructured("block ", block.id, " is the target of two constructs");
  target.label = label;
  target.depth = frames_.size();
}

/// Closes `construct`, and goes on at its merge, for which `block` stands if there is one.
FunctionReader::Next FunctionReader::resume_at(Block* block, Value construct) {
  if (block != nullptr) state(*block).label = {};
  if (!close(construct)) return {};
  return {.block = block, .label = module_[construct].merge()};
}

FunctionReader::Next FunctionReader::branch(Block& from, Block& to) {
  return branch(from, to, code_.phi_inputs(state(to).phis, from));
}

FunctionReader::Next FunctionReader::branch(Block& from, Block& to, std::vector<Value> inputs) {
  if (!state(to).label) return {&to, std::move(inputs)};
  jump(checked_label(from, to), inputs);
  return {};
}

/// Whether `label` is the merge or the body of the loop that `continuing` belongs to.
bool FunctionReader::is_loop_around(RegionId label, RegionId continuing) const {
  return continuing && module_[label].owner == module_[continuing].owner;
}

/// The label of `to`, provided that SPIR-V lets `from` branch there.
RegionId FunctionReader::checked_label(const Block& from, Block& to) {
  BlockState& target = state(to);
  const Frame& frame = frames_.back();
  const RegionKind kind = module_[target.label].kind;
  bool allowed = target.depth == frames_.size();
  if (is_loop_around(target.label, frame.continuing)) {
    allowed = builder_.region() == frame.continuing;
  } else if (kind == RegionKind::Case) {
    allowed = allowed && frame.current_case != nullptr;
    if (allowed && state(*frame.current_case).falls_to != &to) {
      allowed = !std::exchange(state(*frame.current_case).falls_to, &to) &&
                !std::exchange(target.is_fallen_into, true);
    }
  } else if (to.is_structural || kind == RegionKind::Continuing) {
    allowed = allowed || target.depth == frame.loop_depth || target.depth == frame.switch_depth;
  }
  if (!allowed) {
    unstructured("block ", from.id, " branches to block ", to.id,
                 ", which is not a structured exit");
  }
  return target.label;
}

}  // namespace sinter::spirv
