// What it takes to turn blocks into regions, whether merge instructions or an outline say how.
#pragma once

#include <vector>

#include "ir/builder.hpp"
#include "spirv/block_reader.hpp"
#include "spirv/escapes.hpp"
#include "spirv/flow_graph.hpp"

namespace sinter::spirv {

class RegionReader {
 protected:
  RegionReader(ir::Module& module, Decoder& decoder, FlowGraph& graph);

  /// A distinct target of an OpSwitch.
  struct Case {
    Block* block;
    ir::RegionId region;
  };

  /// `loops` is whether the first block heads a loop, which SPIR-V forbids.
  void start_function(ir::Value function, bool loops);
  /// As the parameters of `label`, if there is one, or else as `inputs`.
  void define_phis(BlockReader::PhiRange phis, ir::RegionId label, ir::Values inputs) {
    label ? code_.adopt_phis(phis, label) : code_.bind_phis(phis, inputs);
  }
  void read_code(const Block& block) {
    code_.read_code(block, graph_.index_of(block) == 0 ? function_->location : ir::LocationId());
  }
  /// Reads a terminator that is no branch.
  void read_exit(const Block& block);

  ir::Value open(Op op, ir::Values operands = {}, ir::Words literals = {});
  /// An If, a Switch with no cases yet, or a Scope if the branch has one target. Like the next, it
  /// takes the hints of the merge instruction.
  ir::Value open_selection(const Block& header);
  /// The phis start as in `define_phis`, and become the parameters of the body.
  ir::Value open_loop(const Block& header, BlockReader::PhiRange phis, ir::RegionId label,
                      ir::Values inputs);
  /// The caller is to link the regions in the order that they need.
  std::vector<Case> add_cases(const Block& header, ir::Value construct);
  void add_case_params(const Block& header, ir::RegionId region, BlockReader::PhiRange phis);
  void enter(ir::RegionId region) {
    builder_.move_to_end(region);
    escapes_.open(region);
  }
  /// Goes on after `construct`, and returns true, if anything reaches its merge.
  bool close(ir::Value construct);
  void jump(ir::RegionId label, ir::Values arguments);

  ir::Module& module_;
  Decoder& decoder_;
  FlowGraph& graph_;
  ir::Builder builder_{module_};
  Escapes escapes_{builder_, decoder_};
  BlockReader code_{builder_, decoder_, escapes_};

  const ir::Inst* function_ = nullptr;
  uint32_t nesting_ = 0;
};

}  // namespace sinter::spirv
