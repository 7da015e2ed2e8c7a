// The blocks of a SPIR-V function, and the few facts about their edges that reading needs.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "spirv/binary.hpp"
#include "spirv/decoder.hpp"
#include "support/small_vector.hpp"

namespace sinter::spirv {

struct Block {
  uint32_t id = 0;
  /// The instruction after the label.
  RawInst first;
  /// OpSelectionMerge or OpLoopMerge, if there is one.
  RawInst merge;
  RawInst terminator;
  bool has_phis = false;
  /// Set only for structurising.
  bool is_convergent = false;

  // Set by `analyze`.
  bool is_reachable = false;
  /// A merge block, a continue target or a case.
  bool is_structural = false;
  /// A join is a block with several ways in that is not structural: arms that meet before their
  /// merge. This lists the joins that the block immediately dominates, the last in flow first.
  Block* first_join = nullptr;
  Block* next_join = nullptr;

  // The state of the search.
  bool is_on_path = false;
  bool is_selected = false;
  uint32_t forward_edges = 0;
  uint32_t postorder = 0;
  Block* last_predecessor = nullptr;
  Block* dominator = nullptr;
  uint32_t first_successor = 0;
  uint32_t successor_count = 0;
  /// As a target of the OpSwitch being read.
  uint32_t case_index = 0;

  bool is_loop_header() const { return merge && merge.op() == Op::LoopMerge; }
  bool is_selection_header() const { return merge && !is_loop_header(); }
};

/// A fault that structurising mends.
class Unstructured : public Failure {
 public:
  using Failure::Failure;
};

template <class... Parts>  // NOLINTNEXTLINE(performance-*)
[[noreturn, gnu::cold, gnu::noinline]] void unstructured(Parts... parts) {
  std::string message;
  (detail::append(message, parts), ...);
  throw Unstructured(ErrorKind::InvalidInput, message + "; try --structurize");
}

class FlowGraph {
 public:
  FlowGraph(const ir::Module& module, Decoder& decoder) : module_(module), decoder_(decoder) {}

  struct Range {
    uint32_t first;
    uint32_t count;
  };

  /// Records the blocks from `at` up to OpFunctionEnd, and leaves `at` there.
  Range scan(RawInst& at, RawInst end);
  /// Makes `function` the current function.
  void select(Range function);
  /// Selects a function that has its merge instructions, and finds its reachable blocks and joins.
  void analyze(Range function);
  /// Once for each block, before `successors`, whose result lasts until the next call of this.
  void add_successors(Block& from);
  /// Each once.
  std::span<Block*> successors(const Block& block) {
    return std::span(successors_).subspan(block.first_successor, block.successor_count);
  }

  std::span<Block> blocks() { return current_; }
  size_t index_of(const Block& block) const { return &block - current_.data(); }
  /// The block of the current function that has the label `id`.
  Block& block(uint32_t id);

  /// The number of words in each literal of an OpSwitch.
  size_t literal_width(RawInst op_switch) const;

 private:
  struct Visit {
    Block* block;
    uint32_t successors_seen;
  };

  RawInst scan_block(Block& block, RawInst end);
  void note_width(RawInst raw);
  bool selects_without_merge(const Block& block);
  void check_selections();
  void find_joins();

  const ir::Module& module_;
  Decoder& decoder_;
  SmallVector<Block, 1024> blocks_;
  std::span<Block> current_;
  SmallVector<Block*> successors_;
  SmallVector<Block*> postorder_;
  SmallVector<Visit> path_;
  IdSet<ir::Value> wide_values_;
};

struct Body {
  ir::Value function;
  FlowGraph::Range blocks;
};

}  // namespace sinter::spirv
