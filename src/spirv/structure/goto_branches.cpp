// How a branch gets to its target: in place, by a jump, or by way of guards and gates.

#include <algorithm>
#include <utility>

#include "spirv/structure/goto_reader.hpp"

namespace sinter::spirv {

using namespace ir;

bool GotoReader::is_guarded(NodeId id) const {
  return node(id).role == Node::Role::Follower && node(node(id).parent).has_guards;
}

/// The loop whose dispatch value its guard tests, if not the shared one.
NodeId GotoReader::dispatcher_of(NodeId guarded) const {
  const Node& leader = node(node(guarded).parent);
  return leader.kind == Node::Kind::Dispatch ? leader.parent : NodeId();
}

/// The loop whose header a branch to `id` must pass from here, or else `id`.
NodeId GotoReader::way_to(NodeId id) const {
  const NodeId loop = node(id).entry_of;
  if (!loop || state(id).repeat.region) return id;
  return !state(loop).repeat.region || state(id).is_read ? loop : id;
}

GotoReader::Label GotoReader::label_of(NodeId id) const {
  const NodeId way = way_to(id);
  const NodeState& own = state(way);
  if (own.repeat.region) return own.repeat;
  if (is_guarded(way)) return state(node(way).parent).onward;
  return own.merge.region ? own.merge : own.home;
}

GotoReader::Next GotoReader::branch(const Block& from, NodeId to) {
  return branch(to, code_.phi_inputs(state(to).phis, from));
}

GotoReader::Next GotoReader::branch(NodeId to, std::vector<Value> inputs) {
  const Label goal = label_of(to);
  if (goal.region && !gates_.empty() && goal.nesting < gates_.back().label.nesting) {
    leave_gates(to, inputs, goal.nesting);
    return {};
  }
  const NodeId way = way_to(to);
  const bool passes_guard = is_guarded(way) && !state(way).repeat.region;
  if (way != to) dispatch_->choose(way, to);
  if (passes_guard) dispatch_->choose(dispatcher_of(way), way);
  if (way != to || passes_guard) dispatch_->send(std::exchange(inputs, {}));
  if (!goal.region) return {way, std::move(inputs)};
  jump(goal.region, inputs);
  return {};
}

std::vector<Value> GotoReader::receive(NodeId id) {
  return dispatch_->receive(code_.phis(state(id).phis));
}

/// Leaves the builder in the arm that runs if `guarded` has been chosen.
Value GotoReader::open_guard(NodeId loop, NodeId guarded) {
  builder_.set_location({});
  const Value guard = open(Op::If, {dispatch_->is_chosen(loop, guarded)}, {0});
  builder_.move_to_end(module_.second_region(module_[guard]));
  jump(module_[guard].merge(), {});
  enter(module_.first_region(module_[guard]));
  return guard;
}

bool GotoReader::needs_gate(NodeId id) const {
  const uint32_t last = gates_.empty() ? 0 : gates_.back().label.nesting;
  return nesting_ >= last + kGateSpacing && node(id).longest_exit > kGateSpacing;
}

void GotoReader::leave_gates(NodeId to, Values inputs, uint32_t nesting) {
  Gate& last = *std::ranges::partition_point(
      gates_, [&](const Gate& gate) { return gate.label.nesting <= nesting; });
  if (std::exchange(state(to).gate, last.label.region) != last.label.region) {
    last.targets.push_back(to);
  }
  gates_.back().farthest = std::min(gates_.back().farthest, nesting);
  dispatch_->choose({}, to);
  dispatch_->send(inputs);
  jump(gates_.back().label.region, {});
}

/// Reads the rest of the region inside a gate.
GotoReader::Next GotoReader::read_gate(Next next) {
  const Value scope = open(Op::Scope);
  const RegionId body = module_.first_region(module_[scope]);
  gates_.push_back({label(module_[scope].merge())});
  enter(body);
  read_region(body, std::move(next));
  const Gate gate = std::move(gates_.back());
  gates_.pop_back();
  if (!close(scope)) return {};

  const bool goes_on = !gates_.empty() && gate.farthest < gates_.back().label.nesting;
  for (const NodeId to : gate.targets) {
    if (!goes_on && to == gate.targets.back()) return branch(to, receive(to));
    const Value guard = open_guard({}, to);
    const RegionId arm = builder_.region();
    read_region(arm, branch(to, receive(to)));
    close(guard);
  }
  gates_.back().farthest = std::min(gates_.back().farthest, gate.farthest);
  jump(gates_.back().label.region, {});
  return {};
}

}  // namespace sinter::spirv
