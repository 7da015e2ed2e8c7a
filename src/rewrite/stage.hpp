// One stage of a pipeline: a module, and the edits that must keep its entry point in step.
#pragma once

#include <string>
#include <vector>

#include "ir/module.hpp"
#include "sinter/stage.hpp"

namespace sinter::rewrite {

class Stage {
 public:
  /// Fails unless the module has one entry point, of a graphics stage.
  Stage(ir::Module& module, std::string label);

  ir::Module& module() const { return *module_; }
  ShaderStage kind() const { return kind_; }
  const std::string& label() const { return label_; }
  /// Such as "the vertex stage (a.vert)".
  std::string title() const;
  ir::RegionId body() const { return module()[module()[entry_].operand(0)].body(); }
  /// The variables that the entry point lists.
  ir::Values listed_variables() const { return module()[entry_].operands().subspan(1); }
  /// Whether it lists `variable`, or will after `commit`.
  bool is_listed(ir::Value variable) const;
  /// The listed variable that is this built-in, or null.
  ir::Value built_in_variable(grammar::BuiltIn built_in) const;
  /// Whether an input or output, unless it is a built-in, must be an array with an element for each
  /// vertex or primitive.
  bool is_per_vertex(ir::Value variable) const;
  bool has_mode(grammar::ExecutionMode mode) const;
  /// Everything that some code has as an operand.
  IdSet<ir::Value> used_values() const;
  /// Whether invocations can see, or write over, each other's outputs.
  bool shares_outputs() const {
    return kind_ == ShaderStage::TessellationControl || kind_ == ShaderStage::Mesh;
  }

  void add_mode(grammar::ExecutionMode mode);
  ir::Value add_variable(grammar::StorageClass storage, ir::Value type, ir::Flags flags = {});
  /// Does nothing if `name` is empty.
  void name_variable(ir::Value variable, std::string_view name) const;
  /// Notes that the code now refers to a global variable.
  void use_variable(ir::Value variable);
  void require(grammar::Capability capability);
  /// Ends a batch of edits: resolves every use, and lists the variables that came and went.
  void commit();

  /// Remembers the bindings that the code does not use.
  void note_idle_resources();
  /// Removes the other bindings that it no longer uses. Returns whether there were any.
  bool remove_abandoned_resources();

 private:
  std::vector<ir::Value> unused_resources() const;

  ir::Module* module_;
  std::string label_;
  ir::Value entry_;
  ShaderStage kind_ = ShaderStage::Vertex;
  std::vector<ir::Value> unlisted_;
  std::vector<ir::Value> idle_resources_;
};

/// Whether some entry point is of a graphics stage.
bool is_graphics(const ir::Module& module);

/// Puts the stages in pipeline order. Fails unless each can feed the next.
void order_stages(std::vector<Stage>& stages);

}  // namespace sinter::rewrite
