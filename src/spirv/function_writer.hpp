// Lays a function's regions out as blocks, using as few as SPIR-V allows:
//
// - an arm or a case that only jumps has no block;
// - a conditional exit is one branch, and shares it with a jump that follows;
// - a loop's header holds the start of its body, and its continue target the end;
// - a parameter whose arguments are all one value has no phi.
//
// A kernel gets a merge instruction only where it carries a hint, and its jumps go straight to
// their labels, however far.
#pragma once

#include "ir/control.hpp"
#include "spirv/emitter.hpp"
#include "support/id_lists.hpp"
#include "support/small_vector.hpp"

namespace sinter::spirv {

class FunctionWriter {
 public:
  /// `zero` is an integer constant, the selector of every Scope. The module's exits are legal.
  FunctionWriter(const ir::Module& module, Emitter& emitter, Stream& out, ir::Value zero);

  void write(ir::Value function);

 private:
  struct Label {
    uint32_t id = 0;
    bool is_open = false;
    /// For a loop's body: where its OpLoopMerge names the continue target.
    size_t continue_operand = 0;
  };
  struct Edge {
    /// Null for the way into a case from its switch.
    ir::Value jump;
    uint32_t block;
  };

  void write_region(ir::RegionId region);
  void write_instruction(ir::Value value, const ir::Inst& inst);
  void write_variable(ir::Value value, const ir::Inst& inst);
  void write_records(ir::Value before);
  bool is_in_scope(ir::Value value) const;
  void write_jump(ir::Value jump);
  bool may_continue_here(ir::Value jump) const;
  bool write_conditional_exit(const ir::Inst& inst, ir::ConditionalExit exit);
  void write_if(const ir::Inst& inst);
  void write_switch(const ir::Inst& inst);
  uint32_t write_case(ir::RegionId region, uint32_t header);
  bool may_reach(ir::RegionId label, size_t times) const;
  void write_loop(const ir::Inst& inst);

  uint32_t label_id(ir::RegionId label);
  uint32_t add_edge(ir::RegionId label, ir::Value jump, uint32_t from);
  uint32_t add_edge(ir::Value jump) { return add_edge(module_[jump].target(), jump, block_); }
  void start_block(uint32_t id);
  void start_label(ir::RegionId label);
  void write_params(ir::RegionId label);
  void end_block(Op op, ir::Words operands);
  void forget_block();
  void leave_header();
  bool writes_merge(const ir::Inst& construct) const;
  void start_selection(const ir::Inst& inst);
  void start_merge(const ir::Inst& construct);
  void locate(const ir::Inst& inst);

  bool is_deferred(const ir::Inst& inst) const;
  void prepare_operands(const ir::Inst& inst);
  void prepare(ir::Value operand);
  bool is_same(ir::Value a, ir::Value b) const;
  uint32_t phi_input(ir::Value value) const;

  const ir::Module& module_;
  Emitter& emitter_;
  /// Takes a function's head and variables, which SPIR-V wants before all of `code_`.
  Stream& out_;
  Stream code_;
  ir::Value zero_;
  ir::Value function_;

  IdMap<ir::RegionId, Label> labels_;
  IdLists<ir::RegionId, Edge> edges_{module_.region_count()};
  uint32_t entry_block_ = 0;
  uint32_t block_ = 0;
  /// Whether the block is no construct's merge, arm or case, and so may be a continue target.
  bool block_is_plain_ = false;
  /// The loop whose header is the current block.
  const ir::Inst* header_of_ = nullptr;
  ir::LocationId location_;

  /// Handles must be made in the block that uses them. This gives the instruction to repeat.
  IdMap<ir::Value, ir::Value> deferred_;
  SmallVector<ir::Value> made_in_block_;
};

}  // namespace sinter::spirv
