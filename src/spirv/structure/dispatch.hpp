// The variables by which a branch that cannot jump to its target names it, and passes its phis.
//
// Nothing else runs between such a branch and its target, so all share the variables for phis.
#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "spirv/block_reader.hpp"
#include "spirv/escapes.hpp"
#include "spirv/structure/outline.hpp"

namespace sinter::spirv {

class Dispatch {
 public:
  Dispatch(ir::Builder& builder, Escapes& escapes) : builder_(builder), escapes_(escapes) {}

  /// A loop with several entries has a dispatch value of its own. A null `loop` is the shared one.
  void choose(NodeId loop, NodeId target);
  ir::Value is_chosen(NodeId loop, NodeId target);

  void send(ir::Values inputs);
  std::vector<ir::Value> receive(std::span<const BlockReader::Phi> phis);

 private:
  ir::Value choice(NodeId loop);
  /// Takes the next variable of `type`, of which `taken` counts those in use.
  ir::Value slot(ir::Value type, std::map<ir::Value, uint32_t>& taken);

  ir::Builder& builder_;
  Escapes& escapes_;
  IdMap<NodeId, ir::Value> choices_;
  std::map<std::pair<ir::Value, uint32_t>, ir::Value> slots_;
};

}  // namespace sinter::spirv
