// Lists each node's followers, and picks what goes on after a branch and what ends a loop.
//
// Below kMaxTreeNesting constructs the tree is flat: all its nodes follow one, in a row of guards.
// Only loops nest further, at two constructs each, and they have a limit of their own.

#include <algorithm>

#include "ir/inst.hpp"
#include "spirv/structure/loop_forest.hpp"
#include "spirv/structure/outline.hpp"

namespace sinter::spirv {

class Outline::Arranger {
 public:
  explicit Arranger(Outline& outline)
      : outline_(outline), graph_(outline.graph_), facts_(outline.size()) {}

  void run() {
    const auto size = static_cast<uint32_t>(outline_.size());
    for (uint32_t i = size; --i != 1;) report_to_parent(NodeId(i));
    for (uint32_t i = 2; i < size; ++i) nest(NodeId(i));
    for (uint32_t i = 1; i < size; ++i) count_edges(NodeId(i));
    for (uint32_t i = 1; i < size; ++i) pick_latch(NodeId(i));
    for (uint32_t i = size; --i != 0;) measure_exits(NodeId(i));
  }

 private:
  /// A jump past each costs a flag, as a guard costs a comparison.
  static constexpr uint32_t kMaxNestedFollowers = 4;
  static constexpr uint32_t kMaxTreeNesting = 64;
  /// An arm with more nodes goes on after its branch, if it is the largest, so that depth is saved.
  static constexpr uint32_t kLargeArm = 64;
  // The reader adds a gate in every 16.
  static_assert((kMaxTreeNesting + 2 * kMaxLoopDepth + 16) * 17 / 16 < ir::kMaxNesting);

  struct Facts {
    uint32_t weight = 1;
    uint32_t follower_count = 0;
    /// How many followers of its parent come after it.
    uint32_t later_followers = 0;
    bool is_flattened = false;
    uint32_t edges_in = 0;
    /// Of a loop.
    uint32_t back_edges = 0;
    NodeId last_latch;
  };

  Node& node(NodeId id) { return outline_.at(id); }
  Facts& facts(NodeId id) { return facts_[id.index()]; }

  bool is_header(NodeId id) { return outline_.is_header(id); }
  bool ends_in(NodeId id, Op op) {
    return node(id).kind == Node::Kind::Block && node(id).block->terminator.op() == op;
  }

  /// Children come last first.
  void report_to_parent(NodeId id) {
    Node& child = node(id);
    Node& parent = node(child.parent);
    Facts& above = facts(child.parent);
    above.weight += facts(id).weight;
    // The last case to be fallen into can be the merge, unless there is one.
    if (child.role == Node::Role::SharedCase && above.follower_count == 0 && !child.falls_to) {
      child.role = Node::Role::Follower;
    }
    if (node(child.falls_to).role == Node::Role::Follower) child.falls_to = {};
    if (child.role == Node::Role::Follower) facts(id).later_followers = above.follower_count++;
    parent.has_guards =
        above.follower_count > kMaxNestedFollowers || parent.kind == Node::Kind::Dispatch;
    if (child.role != Node::Role::Arm || parent.kind == Node::Kind::Loop) return;
    const bool is_large = facts(id).weight > std::max(kLargeArm, facts(parent.sequel).weight);
    const bool is_usual =
        !ends_in(child.parent, Op::Switch) || child.block->id == parent.block->terminator.word(1);
    if (is_large || (is_usual && !parent.sequel)) parent.sequel = id;
  }

  void nest(NodeId id) {
    Node& child = node(id);
    if (!is_header(id) && node(child.parent).nesting >= kMaxTreeNesting) {
      if (facts(child.parent).is_flattened) child.parent = node(child.parent).parent;
      facts(id).is_flattened = node(child.parent).has_guards = true;
      child.role = Node::Role::Follower;
      child.falls_to = node(child.parent).sequel = {};
      child.nesting = node(child.parent).nesting + 1;
      node(child.parent).followers.push_back(id);
      return;
    }
    Node& parent = node(child.parent);
    const uint32_t followers = facts(child.parent).follower_count;
    if (followers != 0) parent.sequel = {};
    const uint32_t constructs = child.role == Node::Role::Follower ? facts(id).later_followers
                                : parent.sequel == id              ? 0
                                                                   : std::max(followers, 1U);
    child.nesting = parent.nesting + (parent.has_guards ? std::min(constructs, 1U) : constructs);
    // What goes on after a switch is its merge.
    if (parent.sequel == id && ends_in(child.parent, Op::Switch)) child.role = Node::Role::Follower;
    if (child.role == Node::Role::Follower) parent.followers.push_back(id);
  }

  void count_edges(NodeId id) {
    if (node(id).kind != Node::Kind::Block) return;
    for (const Block* successor : graph_.successors(*node(id).block)) {
      const NodeId to = outline_.target(*successor);
      ++(to > id ? facts(to).edges_in : facts(to).back_edges);
      if (to <= id) facts(to).last_latch = id;
    }
  }

  /// Whether the one block that repeats `loop` may be its continuing region.
  bool can_continue(NodeId loop, NodeId latch) {
    const Node& last = node(latch);
    if (is_header(latch) || !last.followers.empty() || last.entry_of ||
        last.role == Node::Role::SharedCase || ends_in(latch, Op::Switch)) {
      return false;
    }
    const Node& around = node(loop);
    return std::ranges::all_of(graph_.successors(*last.block), [&](const Block* successor) {
      const NodeId to = outline_.target(*successor);
      return to == loop || (!around.has_guards && !around.followers.empty() &&
                            to == around.followers.front() && !node(to).entry_of);
    });
  }

  void pick_latch(NodeId id) {
    const NodeId latch = facts(id).last_latch;
    if (node(id).kind != Node::Kind::Loop || facts(id).back_edges != 1) return;
    if (!can_continue(id, latch)) return;
    node(id).latch = latch;
    Node& last = node(latch);
    Node& parent = node(last.parent);
    // The merge of an inner loop or of a plain selection stays, and continues from there.
    const bool is_sole_merge = last.role == Node::Role::Follower && parent.followers.size() == 1;
    if (is_sole_merge && !parent.has_guards &&
        (parent.kind == Node::Kind::Loop || facts(latch).edges_in == 2)) {
      return;
    }
    last.role = Node::Role::Continuing;
    std::erase(parent.followers, latch);
  }

  void measure_exits(NodeId id) {
    Node& from = node(id);
    const auto reach = [](Node& source, uint32_t nesting) {
      source.longest_exit =
          std::max(source.longest_exit, source.nesting - std::min(source.nesting, nesting));
    };
    if (from.kind == Node::Kind::Block) {
      for (const Block* successor : graph_.successors(*from.block)) {
        reach(from, node(outline_.target(*successor)).nesting);
      }
    }
    reach(node(from.parent), from.nesting - from.longest_exit);
  }

  Outline& outline_;
  FlowGraph& graph_;
  SmallVector<Facts, 1024> facts_;
};

Outline::Outline(FlowGraph& graph) : graph_(graph) {
  place();
  Arranger(*this).run();
}

}  // namespace sinter::spirv
