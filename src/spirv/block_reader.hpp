// Reads what is inside blocks: straight-line code, phis, lines and debug records.
#pragma once

#include <utility>
#include <vector>

#include "ir/builder.hpp"
#include "ir/verifier.hpp"
#include "spirv/escapes.hpp"
#include "spirv/flow_graph.hpp"

namespace sinter::spirv {

class BlockReader {
 public:
  BlockReader(ir::Builder& builder, Decoder& decoder, Escapes& escapes)
      : builder_(builder), module_(builder.module()), decoder_(decoder), escapes_(escapes) {}

  struct Phi {
    uint32_t id;
    ir::Value type;
    /// A range of `inputs_`.
    uint32_t first_input;
    uint32_t input_count;
  };
  struct PhiRange {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  PhiRange collect_phis(const Block& block);
  std::span<const Phi> phis(PhiRange range) const {
    return std::span(phis_).subspan(range.first, range.count);
  }
  /// What the phis take along the edge from `predecessor`.
  std::vector<ir::Value> phi_inputs(PhiRange range, const Block& predecessor);
  /// Defines the phis of a block that has one way in as other names for `values`.
  void bind_phis(PhiRange range, ir::Values values);
  /// Defines the phis as the first parameters of `label`.
  void adopt_phis(PhiRange range, ir::RegionId label);

  /// Reads all but the phis, the merge instruction and the terminator. A line ends with its block,
  /// so only an entry block inherits one.
  void read_code(const Block& block, ir::LocationId inherited);
  /// Reads a terminator that is no branch.
  void read_exit(RawInst raw) { read_instruction(raw, raw.op()); }
  /// Accounts for the ids of a block that is never read.
  void skip(const Block& block);

  ir::Value use(uint32_t id) { return escapes_.use(decoder_.mention(id)); }
  /// Checks an instruction that has just been built, and gives it the waiting debug records.
  void finish(ir::Value value) {
    check_types(module_, module_[value]);
    if (!records_.empty()) attach_records(value);
  }

 private:
  void read_instruction(RawInst raw, Op op);
  void add_to_region(ir::Value value, const ir::Inst& inst);
  bool read_debug_instruction(RawInst raw, ir::Value value);
  void attach_records(ir::Value value);
  void set_location(ir::Value ir::Location::*part, ir::Value value);

  ir::Builder& builder_;
  ir::Module& module_;
  Decoder& decoder_;
  Escapes& escapes_;
  std::vector<Phi> phis_;
  /// Pairs of a predecessor's id and a value's id, sorted within each phi.
  std::vector<std::pair<uint32_t, uint32_t>> inputs_;
  ir::Location location_;
  std::vector<ir::Value> records_;
};

/// Makes an OpLine, checking its file.
ir::Value read_line(ir::Module& module, Decoder& decoder, RawInst raw);

}  // namespace sinter::spirv
