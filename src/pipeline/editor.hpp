// What a user's pass works through. Unlike Sinter's own passes it is not trusted: whatever it
// builds is checked before anything folds it, and the module is verified once it has run.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "pipeline/declarations.hpp"
#include "rewrite/folding_builder.hpp"
#include "sinter/pass.hpp"
#include "sinter/result.hpp"

/// Its members are those of sinter.h, but throw a Failure.
struct SinterEditor {
  using Value = sinter::ir::Value;

  SinterEditor(sinter::ir::Module& module, bool keeps_names)
      : module_(module), builder_(module), keeps_names_(keeps_names) {}

  /// Runs `pass` over one instruction of `function`.
  void visit(const sinter::CustomPass& pass, Value function, Value instruction);
  /// Lists what was declared.
  void commit();

  /// The value that a user's number stands for, which may be none only if that is allowed.
  Value value_of(SinterValue number, bool may_be_none = false) const;
  Value type_named(SinterValue number) const;

  SinterInstruction inspect(Value value) const;
  Value build(const SinterInstruction& instruction);
  Value constant(Value type, double number);
  Value encode(uint32_t format_id, uint32_t view_id, Value color);
  Value decode(uint32_t format_id, uint32_t view_id, Value bits);

  void begin_if(Value condition);
  void begin_else(Value result);
  Value end_if(Value result);
  void begin_loop(std::span<SinterValue> variables);
  void break_if(Value condition);
  void end_loop(std::span<SinterValue> variables);

  sinter::pipeline::Declarations& declarations();
  Value pointer_to(const sinter::stage::Place& place);
  bool is_exit();

  void replace(Value value);

  sinter::ir::Module& module() const { return module_; }

  /// The first mistake, which ends the pass when the visit does.
  std::optional<sinter::Error> error;

 private:
  /// A construct that is being filled.
  struct Frame {
    Value construct;
    size_t scope;
    bool is_in_else = false;
  };

  Value operand_of(SinterValue number) const;
  void check_data(Value value) const;
  void check_condition(Value value) const;
  void check_open() const;
  void open(Value construct);
  Frame& top(sinter::ir::Op op, const char* problem);
  void leave_arm(const Frame& frame, Value result);
  void close();

  sinter::ir::Module& module_;
  sinter::rewrite::FoldingBuilder builder_;
  bool keeps_names_;
  /// Made on demand, as not every module is a stage.
  std::optional<sinter::pipeline::Declarations> declarations_;
  Value function_;
  Value current_;
  std::optional<Value> replacement_;
  std::vector<Frame> frames_;
};

namespace sinter::pipeline {

void run_custom_pass(ir::Module& module, const CustomPass& pass, bool keeps_names);

}  // namespace sinter::pipeline
