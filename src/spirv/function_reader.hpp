// Turns a function's blocks into nested regions, by descent from its entry.
//
// A block that jumps go to (a merge, a continue target, a case, a loop header) has a label while
// its construct is being read, and a branch to it becomes a Jump. Any other block has one way in,
// and is read in place. Arms that join before their merge get a Scope that ends at the join:
//
//     if c { A; goto J } else { goto J }          scope { if c { A; exit } else { exit } }
//     J: ...                                =>    ...
#pragma once

#include <vector>

#include "spirv/region_reader.hpp"
#include "support/small_vector.hpp"

namespace sinter::spirv {

class FunctionReader : RegionReader {
 public:
  FunctionReader(ir::Module& module, Decoder& decoder, FlowGraph& graph)
      : RegionReader(module, decoder, graph) {}

  void read(const Body& body);

 private:
  struct BlockState {
    /// Where a branch to this block goes at present.
    ir::RegionId label;
    /// The depth of `frames_` at which the label was given.
    size_t depth = 0;
    BlockReader::PhiRange phis;
    bool is_read = false;
    /// As the target of the OpSwitch being read.
    Block* falls_to = nullptr;
    bool is_fallen_into = false;
  };

  /// A SPIR-V construct that is being read. Depths count from 1, and 0 is none.
  struct Frame {
    size_t loop_depth = 0;
    /// Of the nearest switch, unless a loop is nearer.
    size_t switch_depth = 0;
    Block* current_case = nullptr;
    /// The nearest continuing region.
    ir::RegionId continuing;
  };

  /// A block whose code comes next, and the values of its phis.
  struct Next {
    Block* block = nullptr;
    std::vector<ir::Value> inputs;
    /// Set instead of `inputs` if the phis are the parameters of a label.
    ir::RegionId label;
  };

  BlockState& state(const Block& block) { return states_[graph_.index_of(block)]; }

  void read_region(ir::RegionId region, Next next);
  Next read_block(Block& block);
  Next read_joins(Block& block, Block* joins);
  void fill_scope(ir::Value scope, Block& block, Block* joins);
  Next read_terminator(Block& block);
  Next read_loop(Block& header, Next entry);
  void read_selection(Block& header, ir::Value construct);
  Next read_conditional(Block& block);
  void read_cases(Block& header, ir::Value construct);
  bool is_exit(const Case& entry) { return state(*entry.block).label != entry.region; }
  void order_cases(ir::Value construct, const std::vector<Case>& cases);

  void give_label(Block& block, ir::RegionId label);
  Next resume_at(Block* block, ir::Value construct);
  Next branch(Block& from, Block& to);
  Next branch(Block& from, Block& to, std::vector<ir::Value> inputs);
  bool is_loop_around(ir::RegionId label, ir::RegionId continuing) const;
  ir::RegionId checked_label(const Block& from, Block& to);

  SmallVector<BlockState, 1024> states_;
  SmallVector<Frame> frames_;
};

}  // namespace sinter::spirv
