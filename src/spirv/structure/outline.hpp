// Where each block of any flow graph goes among nested regions.
//
// The outline is a tree of blocks and loops, in which every edge goes down to a child, back to a
// loop around it, or out to a later follower of something around it. A child with one way in stands
// in the arm of its parent's branch. The others follow that branch, each the merge of a construct:
//
//     A: goto B or J                 scope {
//     B: goto J or K                   A; if { B; if { exit scope } }
//     J: goto K              =>        J }
//     K: ...                         K
//
// Many followers would nest too deeply, and so would a deep tree. They stand in a row of guards,
// and a branch names its target in a dispatch value:
//
//     A; if { next = J } else { next = K }   if next == J { J; next = L }   if next == K { ... } L
//
// A loop with several entries is such a row, behind a header that does nothing. Either way a block
// runs once in each trip of the loops around it, for all the invocations that come to it.
#pragma once

#include <cstdint>
#include <vector>

#include "spirv/flow_graph.hpp"
#include "support/id.hpp"
#include "support/small_vector.hpp"

namespace sinter::spirv {

/// Nodes are numbered so that every edge but a loop's back edge goes to a greater one.
using NodeId = Id<struct NodeTag>;

struct Node {
  enum class Kind : uint8_t {
    Block,
    /// Its header is the next node, and its followers are where it exits to.
    Loop,
    /// The header of a loop with several entries.
    Dispatch,
  };
  /// Where it stands in its parent.
  enum class Role : uint8_t {
    Arm,
    /// A case that another falls into.
    SharedCase,
    Follower,
    /// In the continuing region of its loop instead.
    Continuing,
  };

  Kind kind = Kind::Block;
  Role role = Role::Arm;
  /// Whether its followers are a row of guards.
  bool has_guards = false;
  /// A loop's is its first.
  Block* block = nullptr;
  NodeId parent = {};
  std::vector<NodeId> followers = {};
  /// With no followers, the child that goes on after its branch rather than in an arm.
  NodeId sequel = {};
  /// Of a case.
  NodeId falls_to = {};
  /// The loop whose dispatch value may name it.
  NodeId entry_of = {};
  /// Of a loop: the block that goes in its continuing region.
  NodeId latch = {};
  /// At most how many constructs lie around it, and how many of them an edge from it or from below
  /// it leaves.
  uint32_t nesting = 0;
  uint32_t longest_exit = 0;
};

class Outline {
 public:
  /// Of the current function, whose convergent blocks have been marked.
  explicit Outline(FlowGraph& graph);

  static NodeId root() { return NodeId(1); }
  static NodeId header_of(NodeId loop) { return NodeId(loop.index() + 1); }

  size_t size() const { return nodes_.size(); }
  const Node& operator[](NodeId id) const { return nodes_[id.index()]; }
  bool is_header(NodeId id) const { return nodes_[id.index() - 1].kind == Node::Kind::Loop; }
  /// What a branch to `block` enters, which has its phis. Null if it cannot be reached.
  NodeId target(const Block& block) const { return targets_[graph_.index_of(block)]; }

 private:
  class Placer;
  class Arranger;

  Node& at(NodeId id) { return nodes_[id.index()]; }
  /// Gives each node a parent and a role.
  void place();

  FlowGraph& graph_;
  std::vector<Node> nodes_;
  SmallVector<NodeId> targets_;
};

}  // namespace sinter::spirv
