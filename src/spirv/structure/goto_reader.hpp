// Turns any flow graph into nested regions, by descent through its outline.
//
// The writer relays a jump through each construct that it leaves, at a cost for each distinct
// target. So where long jumps start, a gate stands in every 16 constructs. It is a Scope that all
// jumps from within end at, with their target in a dispatch value, and they go on from there as one
// until the last gate before that target.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "spirv/region_reader.hpp"
#include "spirv/structure/dispatch.hpp"
#include "spirv/structure/outline.hpp"

namespace sinter::spirv {

class GotoReader : RegionReader {
 public:
  GotoReader(ir::Module& module, Decoder& decoder, FlowGraph& graph)
      : RegionReader(module, decoder, graph) {}

  void read(const Body& body);

 private:
  static constexpr uint32_t kGateSpacing = 16;
  static constexpr size_t kLongRow = 16;

  struct Label {
    ir::RegionId region;
    /// Of its construct, counting from 1.
    uint32_t nesting = 0;
  };

  struct NodeState {
    /// Of a follower, until its construct is closed.
    Label merge;
    /// The case or the continuing region that holds it.
    Label home;
    /// The way to the rest of its row of guards.
    Label onward;
    /// Of a loop that is being read.
    Label repeat;
    BlockReader::PhiRange phis;
    bool is_read = false;
    /// The gate that last took it as a target.
    ir::RegionId gate;
  };

  struct Gate {
    Label label;
    /// Those for which this is the last gate.
    std::vector<NodeId> targets = {};
    /// The least nesting of any target that a jump to it has.
    uint32_t farthest = UINT32_MAX;
  };

  /// A node whose code comes next, and the values of its phis.
  struct Next {
    NodeId node = {};
    std::vector<ir::Value> inputs = {};
    /// Set instead of `inputs` if the phis are the parameters of a label.
    ir::RegionId label = {};
  };

  const Node& node(NodeId id) const { return (*outline_)[id]; }
  NodeState& state(NodeId id) { return states_[id.index()]; }
  const NodeState& state(NodeId id) const { return states_[id.index()]; }
  Label label(ir::RegionId region) const { return {region, nesting_}; }

  // goto_reader.cpp
  void read_region(ir::RegionId region, Next next);
  Next read_node(Next next);
  Next read_scopes(const Next& entry, std::span<const NodeId> followers);
  Next read_guards(const Next& entry);
  ir::Value read_construct(const Next& entry, Label& merge);
  void read_loop(NodeId id, ir::Value loop);
  Next read_terminator(NodeId id);
  Next read_conditional(NodeId id);
  void read_cases(NodeId id, ir::Value construct);
  void read_arm(ir::RegionId arm, const Block& from, NodeId to);
  Next resume_at(NodeId follower, ir::Value construct);

  // goto_branches.cpp
  NodeId target(uint32_t id) { return outline_->target(graph_.block(id)); }
  Next branch(const Block& from, NodeId to);
  Next branch(NodeId to, std::vector<ir::Value> inputs);
  bool is_guarded(NodeId id) const;
  NodeId dispatcher_of(NodeId guarded) const;
  NodeId way_to(NodeId id) const;
  Label label_of(NodeId id) const;
  bool needs_gate(NodeId id) const;
  Next read_gate(Next next);
  void leave_gates(NodeId to, ir::Values inputs, uint32_t nesting);
  ir::Value open_guard(NodeId loop, NodeId guarded);
  std::vector<ir::Value> receive(NodeId id);

  std::optional<Outline> outline_;
  std::optional<Dispatch> dispatch_;
  std::vector<NodeState> states_;
  std::vector<Gate> gates_;
};

}  // namespace sinter::spirv
