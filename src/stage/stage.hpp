// One stage of a pipeline: a module with one entry point, and the kit for adding code to it. With
// its ports (ports.hpp) and their accesses (accesses.hpp), this is all that a lowering needs:
//
//     stage.at_exits([&] { stage.store(color, clamp(stage.load(color), 0, 1)); });
//     stage.commit();
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.hpp"
#include "rewrite/folding_builder.hpp"
#include "sinter/stage.hpp"
#include "stage/term.hpp"

namespace sinter::stage {

/// A variable, or a part of it.
struct Place {
  ir::Value variable;
  /// It leaves out the index of a vertex or a primitive, where the variable has one.
  std::vector<uint32_t> path = {};
};

class Stage {
 public:
  /// Fails unless the module has one entry point, of a graphics or compute stage.
  explicit Stage(ir::Module& module, std::string label = "the module");
  /// Nothing for any other module.
  static std::optional<Stage> of(ir::Module& module);

  ir::Module& module() const { return *module_; }
  ShaderStage kind() const { return kind_; }
  const std::string& label() const { return label_; }
  /// Such as "the vertex stage".
  std::string description() const;
  /// Such as "the vertex stage (a.vert)".
  std::string title() const { return description() + " (" + label_ + ")"; }
  ir::RegionId body() const { return module()[function()].body(); }
  /// Whether invocations can see, or write over, each other's outputs.
  bool shares_outputs() const {
    return kind_ == ShaderStage::TessellationControl || kind_ == ShaderStage::Mesh;
  }
  bool has_mode(grammar::ExecutionMode mode) const;
  void add_mode(grammar::ExecutionMode mode);
  void require(grammar::Capability capability);

  // Variables.

  /// Those that the entry point lists, or will after `commit`.
  std::vector<ir::Value> variables(grammar::StorageClass storage) const;
  /// As stage::is_per_vertex.
  bool is_per_vertex(ir::Value variable) const;
  /// Whether `variable` is an array with an element for each vertex or primitive.
  bool is_arrayed(ir::Value variable) const;
  ir::Value type_at(const Place& place) const;
  std::optional<Place> find_built_in(grammar::StorageClass storage, grammar::BuiltIn which) const;
  /// The variable that is this built-in, or null if there is none or it is a member of a block.
  ir::Value built_in_variable(grammar::StorageClass storage, grammar::BuiltIn which) const;
  /// Adds a variable of `type` if there is no such built-in, whose type may otherwise differ.
  Place built_in(grammar::StorageClass storage, grammar::BuiltIn which, ir::Value type);
  ir::Value add_variable(grammar::StorageClass storage, ir::Value type, ir::Flags flags = {});
  /// Does nothing if `name` is empty.
  void name_variable(ir::Value variable, std::string_view name) const;
  /// Notes that the code now refers to a global variable.
  void use_variable(ir::Value variable);
  /// Remembers the bindings that the code does not use.
  void note_idle_resources();
  /// Removes the other bindings that it no longer uses. Returns whether there were any.
  bool remove_abandoned_resources();

  // Where to build. Terms last only while `build` runs.

  ir::Builder& builder() { return *builder_; }
  template <class Build>
  void before(ir::Value value, Build build) {
    const size_t scope = builder_->open_scope();
    builder_->move_before(value);
    build();
    builder_->close_scope(scope);
  }
  /// Ahead of all the code, including what earlier calls put there.
  template <class Build>
  void at_start(Build build) {
    before(module()[body()].first, build);
  }
  /// Wherever the outputs are final, after what earlier calls put there. They may be loaded.
  template <class Build>
  void at_exits(Build build) {
    for (const ir::Value exit : exits()) before(exit, build);
  }
  /// The instructions before which the outputs must hold their values: the emits of a geometry
  /// stage, and otherwise at most one Return, into which several are first joined.
  const std::vector<ir::Value>& exits();
  /// Returns false, where `exits` would fail, if the code is nested too deeply to join them.
  bool find_exits();

  // Building.

  ir::Value pointer(const Place& place);
  Term load(const Place& place) { return {builder(), builder_->load(pointer(place))}; }
  /// A number is first converted to the type that is there.
  void store(const Place& place, const Term& term);
  /// Ends the invocation, so only where no derivative follows.
  void discard_if(const Term& condition);
  template <class Build>
  void build_if(const Term& condition, Build build) {
    builder_->build_if(
        condition.value(), {}, [&](ir::RegionId /*merge*/) { build(); },
        [](ir::RegionId /*merge*/) {});
  }

  /// Ends a batch of edits: resolves every use, and lists the variables that came and went.
  void commit();
  /// Set where the shader's own code has changed, so that the passes may find more to do in it.
  bool is_untidy = false;

 private:
  ir::Value function() const { return module()[entry_].entry_function(); }
  ir::Values listed_variables() const { return module()[entry_].listed_variables(); }
  std::vector<ir::Value> unused_resources() const;

  ir::Module* module_;
  std::string label_;
  ir::Value entry_;
  ShaderStage kind_ = ShaderStage::Vertex;
  /// Terms point to it, so it stays put when the stage moves.
  std::unique_ptr<rewrite::FoldingBuilder> builder_;
  std::vector<ir::Value> unlisted_;
  std::vector<ir::Value> idle_resources_;
  /// Until `commit`, after which a pass may change them.
  std::optional<std::vector<ir::Value>> exits_;
};

/// The VkShaderStageFlags of its entry points, those of ray tracing among them.
uint32_t flags_of(const ir::Module& module);
/// Whether some entry point is of a graphics stage.
bool is_graphics(const ir::Module& module);

/// Puts the stages of a graphics pipeline in order. Fails unless each can feed the next.
void order_stages(std::vector<Stage>& stages);

/// A global variable that no entry point lists.
ir::Value declare_variable(ir::Module& module, grammar::StorageClass storage, ir::Value type,
                           ir::Flags flags = {});

/// Builds a pointer to a part of what `base` points to. A null index, as for the vertex of a
/// variable that has none, is passed over.
ir::Value address(ir::Builder& builder, ir::Value base, ir::Values indices);

}  // namespace sinter::stage
