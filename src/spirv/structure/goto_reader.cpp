#include "spirv/structure/goto_reader.hpp"

#include <array>
#include <utility>

#include "support/stack.hpp"

namespace sinter::spirv {

using namespace ir;

void GotoReader::read(const Body& body) {
  graph_.select(body.blocks);
  const Outline& outline = outline_.emplace(graph_);
  start_function(body.function, node(Outline::root()).kind == Node::Kind::Loop);
  dispatch_.emplace(builder_, escapes_);
  states_.assign(outline.size(), {});
  for (const Block& block : graph_.blocks()) {
    if (const NodeId id = outline.target(block)) state(id).phis = code_.collect_phis(block);
  }
  read_region(function_->body(), {Outline::root()});
  for (const Block& block : graph_.blocks()) {
    if (!outline.target(block)) code_.skip(block);
  }
}

/// Reads on from `next` to the end of `region`, where the builder is.
void GotoReader::read_region(RegionId region, Next next) {
  if (stack_is_low()) return on_fresh_stack([&] { read_region(region, std::move(next)); });
  escapes_.open(region);
  while (next.node) {
    next = needs_gate(next.node) ? read_gate(std::move(next)) : read_node(std::move(next));
  }
  escapes_.close(region);
}

GotoReader::Next GotoReader::read_node(Next next) {
  const Node& current = node(next.node);
  NodeState& own = state(next.node);
  own.is_read = true;
  if (current.kind == Node::Kind::Block) {
    define_phis(own.phis, next.label, next.inputs);
    read_code(*current.block);
  }
  return current.has_guards ? read_guards(next) : read_scopes(next, current.followers);
}

/// The first follower is the merge of the node's own construct, and each other that of a Scope.
GotoReader::Next GotoReader::read_scopes(const Next& entry, std::span<const NodeId> followers) {
  if (followers.empty()) {
    if (node(entry.node).kind == Node::Kind::Block) return read_terminator(entry.node);
    Label unused;
    return resume_at({}, read_construct(entry, unused));
  }
  const NodeId last = followers.back();
  if (followers.size() == 1) return resume_at(last, read_construct(entry, state(last).merge));
  const Value scope = open(Op::Scope);
  state(last).merge = label(module_[scope].merge());
  const RegionId body = module_.first_region(module_[scope]);
  enter(body);
  read_region(body, read_scopes(entry, followers.first(followers.size() - 1)));
  return resume_at(last, scope);
}

GotoReader::Next GotoReader::read_guards(const Next& entry) {
  const Node& leader = node(entry.node);
  const bool is_dispatch = leader.kind == Node::Kind::Dispatch;
  Label& onward = state(entry.node).onward;
  if (!is_dispatch && !close(read_construct(entry, onward))) return {};
  // Each jump to the next trip would pass all that the loop carries, so a long row has only one.
  const bool repeats_at_end = is_dispatch && leader.followers.size() > kLongRow;
  const Label repeat = state(leader.parent).repeat;
  for (const NodeId id : leader.followers) {
    if (id == leader.followers.back() && !repeats_at_end) return {id, receive(id)};
    const Value guard = open_guard(dispatcher_of(id), id);
    onward = label(module_[guard].merge());
    if (repeats_at_end) state(leader.parent).repeat = onward;
    const RegionId arm = builder_.region();
    read_region(arm, {id, receive(id)});
    close(guard);
  }
  jump(repeat.region, {});
  return {};
}

/// Reads a loop, or the branch of a block as a construct, and leaves it to be closed.
Value GotoReader::read_construct(const Next& entry, Label& merge) {
  const Node& current = node(entry.node);
  const Block& block = *current.block;
  const bool is_loop = current.kind == Node::Kind::Loop;
  const Value construct = is_loop
                              ? open_loop(block, state(entry.node).phis, entry.label, entry.inputs)
                              : open_selection(block);
  merge = label(module_[construct].merge());
  if (is_loop) {
    read_loop(entry.node, construct);
  } else if (module_[construct].op == Op::Switch) {
    read_cases(entry.node, construct);
  } else {
    size_t word = block.terminator.op() == Op::Branch ? 0 : 1;
    for (const RegionId arm : module_.regions(module_[construct])) {
      read_arm(arm, block, target(block.terminator.word(word++)));
    }
  }
  return construct;
}

void GotoReader::read_loop(NodeId id, Value loop) {
  const RegionId body = module_.first_region(module_[loop]);
  const RegionId continuing = module_[body].next;
  const NodeId latch = node(id).latch;
  state(id).repeat = label(latch ? body : continuing);
  if (node(Outline::header_of(id)).kind == Node::Kind::Dispatch) escapes_.note_dispatch_loop(loop);
  if (latch) state(latch).home = label(continuing);
  enter(body);
  read_region(body, {Outline::header_of(id)});

  escapes_.seal(continuing);
  enter(continuing);
  if (latch) {
    read_region(continuing, read_node({.node = latch, .label = continuing}));
  } else {
    jump(body, module_[continuing].params.first(state(id).phis.count));
    escapes_.close(continuing);
  }
  state(id).repeat = {};
}

/// Of a block that has no followers.
GotoReader::Next GotoReader::read_terminator(NodeId id) {
  const Block& block = *node(id).block;
  const std::span<Block*> successors = graph_.successors(block);
  if (successors.size() == 1) return branch(block, outline_->target(*successors.front()));
  if (block.terminator.op() == Op::BranchConditional) return read_conditional(id);
  if (successors.empty()) {
    read_exit(block);
    return {};
  }
  Label unused;
  return resume_at({}, read_construct({id}, unused));
}

/// One side goes in an arm, and the other goes on after the If.
GotoReader::Next GotoReader::read_conditional(NodeId id) {
  const Block& block = *node(id).block;
  const std::array<NodeId, 2> sides = {target(block.terminator.word(1)),
                                       target(block.terminator.word(2))};
  // The side that goes less far carries on in this region.
  const auto distance = [&](NodeId side) {
    const Label to = label_of(side);
    if (!to.region) return way_to(side) == node(id).sequel ? 0U : 1U;
    return 2 * (nesting_ - to.nesting) + (module_[to.region].kind == RegionKind::Merge ? 3 : 2);
  };
  const size_t leaving = distance(sides[0]) >= distance(sides[1]) ? 0 : 1;
  // Nothing may stand between a loop's test and its back edge, nor in the arm of that test.
  std::vector<Value> exit_inputs = code_.phi_inputs(state(sides[leaving]).phis, block);
  std::vector<Value> rest_inputs = code_.phi_inputs(state(sides[1 - leaving]).phis, block);
  const Value test = open_selection(block);
  const LocationId location = builder_.location();
  const std::array<RegionId, 2> arms = {module_.first_region(module_[test]),
                                        module_.second_region(module_[test])};
  builder_.move_to_end(arms[1 - leaving]);
  jump(module_[test].merge(), {});
  enter(arms[leaving]);
  read_region(arms[leaving], branch(sides[leaving], std::move(exit_inputs)));
  close(test);
  builder_.set_location(location);
  return branch(sides[1 - leaving], std::move(rest_inputs));
}

void GotoReader::read_cases(NodeId id, Value construct) {
  const Block& header = *node(id).block;
  const std::vector<Case> cases = add_cases(header, construct);
  for (const Case& entry : cases) {
    const NodeId to = outline_->target(*entry.block);
    if (node(to).role != Node::Role::SharedCase || node(to).parent != id) continue;
    add_case_params(header, entry.region, state(to).phis);
    state(to).home = label(entry.region);
  }
  // Each case comes just before the one that it falls into.
  const LocationId location = module_[construct].location;
  RegionId previous = module_[construct].merge();
  for (const Case& head : cases) {
    const NodeId first = outline_->target(*head.block);
    if (state(first).home.region == head.region) continue;
    module_.edit(std::exchange(previous, head.region)).next = head.region;
    builder_.set_location(location);
    read_arm(head.region, header, first);
    if (node(first).parent != id) continue;
    for (NodeId to = node(first).falls_to; to; to = node(to).falls_to) {
      const RegionId region = state(to).home.region;
      module_.edit(std::exchange(previous, region)).next = region;
      enter(region);
      read_region(region, {.node = to, .label = region});
    }
  }
  module_.edit(previous).next = {};
}

void GotoReader::read_arm(RegionId arm, const Block& from, NodeId to) {
  enter(arm);
  read_region(arm, branch(from, to));
}

/// Closes `construct`, and goes on at its merge, for which `follower` stands if there is one.
GotoReader::Next GotoReader::resume_at(NodeId follower, Value construct) {
  if (!close(construct)) return {};
  NodeState& own = state(follower);
  const RegionId merge = std::exchange(own.merge, {}).region;
  if (!own.home.region) return {.node = follower, .label = merge};
  const Values inputs = module_[merge].params.first(own.phis.count);
  return branch(follower, {inputs.begin(), inputs.end()});
}

}  // namespace sinter::spirv
