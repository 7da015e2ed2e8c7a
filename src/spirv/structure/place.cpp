// A node goes below the deepest one that is above all its predecessors, which is as early as
// invocations can meet there. Two things move it further up: a merge that the input gives, and
// leaving a loop.
//
// What leaves a loop runs after it, once every invocation has left. But a second exit costs a flag,
// so a short way out stays inside if nothing on it can tell which invocations are active.

#include <algorithm>

#include "spirv/structure/ancestry.hpp"
#include "spirv/structure/loop_forest.hpp"
#include "spirv/structure/outline.hpp"
#include "support/id_lists.hpp"

namespace sinter::spirv {

class Outline::Placer {
 public:
  explicit Placer(Outline& outline) : outline_(outline), graph_(outline.graph_) {}

  void run() {
    const BlockOrder order = find_loops(graph_);
    // The null node, and at most a loop and its dispatch for each block that starts one.
    const size_t size =
        1 + order.size() + 2 * std::ranges::count(order, true, &OrderedBlock::starts_loop);
    outline_.nodes_.reserve(size);
    facts_.reserve(size);
    outline_.nodes_.resize(1);
    facts_.resize(1);
    outline_.targets_.resize(graph_.blocks().size());
    loops_.resize(graph_.blocks().size());
    for (const OrderedBlock& each : order) add_nodes(each);
    for (uint32_t i = 1; i < outline_.size(); ++i) add_edges(NodeId(i));
    find_exits();
    Ancestry<NodeId> tree(outline_.size());
    for (uint32_t i = 1; i < outline_.size(); ++i) place(NodeId(i), tree);
  }

 private:
  /// A way out of a loop that has no more nodes is short, whatever the main one has.
  static constexpr uint32_t kShortExit = 16;

  struct Facts {
    /// The innermost loop whose cycle it lies on, other than itself.
    NodeId loop;
    /// The header or the loop whose merge instruction names it as the merge.
    NodeId merge_of = {};
    /// Whether an OpLoopMerge names it.
    bool ends_given_loop = false;
    /// The outermost loop that it would leave by running as late as it should.
    NodeId leaves = {};
    /// Of a loop: the last node that leaves it.
    NodeId main_exit = {};
    /// Of all the nodes that it dominates.
    uint32_t weight = 1;
    bool is_convergent = false;
  };

  Node& node(NodeId id) { return outline_.at(id); }
  Facts& facts(NodeId id) { return facts_[id.index()]; }

  NodeId add(Node::Kind kind, Block* block, NodeId loop) {
    outline_.nodes_.push_back({.kind = kind, .block = block});
    facts_.push_back({.loop = loop});
    return NodeId(static_cast<uint32_t>(outline_.size()) - 1);
  }

  void add_nodes(const OrderedBlock& each) {
    const size_t index = graph_.index_of(*each.block);
    NodeId loop = each.enclosing != nullptr ? loops_[graph_.index_of(*each.enclosing)] : NodeId();
    if (each.starts_loop) loops_[index] = add(Node::Kind::Loop, each.block, loop);
    if (each.needs_dispatch) add(Node::Kind::Dispatch, each.block, loop = loops_[index]);
    const NodeId code = add(Node::Kind::Block, each.block, each.starts_loop ? loops_[index] : loop);
    facts(code).is_convergent = each.block->is_convergent;
    const NodeId target = each.starts_loop && !each.needs_dispatch ? loops_[index] : code;
    outline_.targets_[index] = target;
    if (each.is_entry) node(target).entry_of = loop;
  }

  /// Adds those that go forward.
  void add_edges(NodeId id) {
    const Node& from = node(id);
    if (from.entry_of) predecessors_.add(id, header_of(from.entry_of));
    if (from.kind == Node::Kind::Loop) predecessors_.add(header_of(id), id);
    if (from.kind != Node::Kind::Block) return;
    for (const Block* successor : graph_.successors(*from.block)) {
      const NodeId to = outline_.target(*successor);
      const NodeId entered = node(to).entry_of;
      if (to > id) predecessors_.add(entered > id ? entered : to, id);
    }
    if (from.block->merge) note_merge(id, *from.block);
  }

  void note_merge(NodeId id, const Block& header) {
    const NodeId loop = header.is_loop_header() ? loops_[graph_.index_of(header)] : NodeId();
    const NodeId merge = outline_.target(graph_.block(header.merge.word(0)));
    if (merge > id) facts(merge).merge_of = loop ? loop : id;
    if (!loop) return;
    facts(merge).ends_given_loop = true;
    facts(outline_.target(graph_.block(header.merge.word(1)))).ends_given_loop = true;
  }

  NodeId above_predecessors(NodeId id, const Ancestry<NodeId>& tree, NodeId except = {}) const {
    NodeId above;
    for (const NodeId from : predecessors_.to(id)) {
      if (from != except) above = tree.common(above, from);
    }
    return above;
  }

  void find_exits() {
    Ancestry<NodeId> dominators(outline_.size());
    for (uint32_t i = 1; i < outline_.size(); ++i) {
      const NodeId id(i);
      const NodeId dominator = above_predecessors(id, dominators);
      dominators.add(id, dominator);
      if (node(dominator).kind == Node::Kind::Loop) continue;
      Facts& own = facts(id);
      // A loop that has its merge instruction holds all that comes before the merge.
      for (NodeId loop = facts(dominator).loop; loop != own.loop; loop = facts(loop).loop) {
        if (node(loop).block->is_loop_header() && !own.ends_given_loop) break;
        own.leaves = loop;
      }
      facts(own.leaves).main_exit = id;
    }
    for (auto i = static_cast<uint32_t>(outline_.size()); --i != 0;) {
      Facts& above = facts(dominators.parent(NodeId(i)));
      above.weight += facts_[i].weight;
      above.is_convergent = above.is_convergent || facts_[i].is_convergent;
    }
  }

  bool runs_after_loop(NodeId id) {
    const Facts& exit = facts(id);
    const NodeId main = facts(exit.leaves).main_exit;
    return exit.leaves && (id == main || exit.is_convergent || exit.ends_given_loop ||
                           exit.weight > std::max(kShortExit, facts(main).weight));
  }

  void place(NodeId id, Ancestry<NodeId>& tree) {
    Node& placed = node(id);
    placed.parent = above_predecessors(id, tree);
    if (predecessors_.count(id) > 1 || node(placed.parent).kind == Node::Kind::Dispatch) {
      placed.role = Node::Role::Follower;
    }
    const auto follow = [&](NodeId leader) {
      // No merge instruction can take a node out of its cycle.
      if (leader <= facts(id).loop || !tree.is_above(leader, placed.parent)) return;
      placed.parent = leader;
      placed.role = Node::Role::Follower;
    };
    if (runs_after_loop(id)) follow(facts(id).leaves);
    follow(facts(id).merge_of);
    tree.add(id, placed.parent);
    if (placed.role == Node::Role::Follower) try_as_shared_case(id, tree);
  }

  /// Whether branches go straight to it, with no dispatch value.
  bool is_plain_target(NodeId id) {
    return outline_.target(*node(id).block) == id && !node(id).entry_of;
  }

  /// Falling through costs nothing, but the invocations of the two cases need not meet.
  void try_as_shared_case(NodeId id, const Ancestry<NodeId>& tree) {
    const NodeId parent = node(id).parent;
    const Node& header = node(parent);
    if (header.kind != Node::Kind::Block || header.block->terminator.op() != Op::Switch) return;
    if (facts(id).merge_of == parent || (facts(id).is_convergent && !header.block->merge)) return;
    if (!is_plain_target(id)) return;
    bool is_case = false;
    for (const NodeId from : predecessors_.to(id)) is_case = is_case || from == parent;
    const NodeId source = above_predecessors(id, tree, parent);
    if (!is_case || !source || source == parent) return;
    const NodeId before = tree.child_toward(parent, source);
    if (node(before).role == Node::Role::Follower || node(before).falls_to) return;
    if (!is_plain_target(before)) return;
    node(before).falls_to = id;
    node(id).role = Node::Role::SharedCase;
  }

  Outline& outline_;
  FlowGraph& graph_;
  SmallVector<Facts, 1024> facts_;
  /// For each block, the loop that it starts.
  SmallVector<NodeId> loops_;
  IdLists<NodeId, NodeId> predecessors_;
};

void Outline::place() { Placer(*this).run(); }

}  // namespace sinter::spirv
