// A stage that state is being compiled into, and the edits that lowerings share.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "ir/duties.hpp"
#include "ir/walk.hpp"
#include "lower/term.hpp"
#include "rewrite/folding_builder.hpp"
#include "rewrite/shadows.hpp"
#include "rewrite/stage.hpp"
#include "support/failure.hpp"

namespace sinter::lowering {

/// Refuses the state. The message starts with the JSON key that is at fault.
template <class... Parts>
[[noreturn]] void bad_state(std::string_view key, Parts... parts) {
  fail(ErrorKind::InvalidOption, key, ": ", parts...);  // NOLINT(performance-*)
}

/// A variable, or a part of it.
struct Place {
  ir::Value variable;
  /// It leaves out the index of a vertex or a primitive, where the variable has one.
  std::vector<uint32_t> path;
};

/// A scalar or vector within an input or output that is no built-in.
struct Leaf {
  Place place;
  ir::Value type;
  uint32_t location = 0;
  uint32_t component = 0;
  /// 1 for the second source of blending.
  uint32_t index = 0;
};

class Shader;
/// In pipeline order.
using Shaders = std::span<const std::unique_ptr<Shader>>;

/// It is neither copied nor moved, as terms point to its builder.
class Shader : public rewrite::Stage {
 public:
  explicit Shader(rewrite::Stage stage)
      : Stage(std::move(stage)), earlier_duties_(ir::duties_of(module())) {}

  /// All the stages that are being lowered together, this one among them.
  Shaders pipeline;
  /// Where each value of the state was last found, by its key and its first float.
  std::map<std::pair<std::string, uint32_t>, std::vector<Place>> value_places;

  /// Such as "the vertex stage".
  std::string description() const { return "the " + std::string(stage_name(kind())) + " stage"; }

  // Where to build. Terms last only while `build` runs.

  ir::Builder& builder() { return builder_; }
  template <class Build>
  void before(ir::Value value, Build build) {
    const size_t scope = builder_.open_scope();
    builder_.move_before(value);
    build();
    builder_.close_scope(scope);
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
  /// As rewrite::find_exits.
  const std::vector<ir::Value>& exits();
  /// Calls `visit(value, inst)` for each instruction of each function, as ir::rewrite does.
  template <class Visit>
  void rewrite(Visit visit) {
    ir::for_each_function(module(), [&](ir::Value /*value*/, const ir::Inst& function) {
      ir::rewrite(module(), function.body(), visit);
    });
  }

  // The interface.

  /// The inputs or outputs of the entry point, with those that were added.
  std::vector<ir::Value> variables(grammar::StorageClass storage) const;
  /// Of all those variables, or one. An array of unknown length is `Unsupported`.
  std::vector<Leaf> leaves(grammar::StorageClass storage) const;
  std::vector<Leaf> leaves(ir::Value variable) const;
  /// Whether `variable` is an array with an element for each vertex or primitive.
  bool is_arrayed(ir::Value variable) const;
  std::optional<Place> find_built_in(grammar::StorageClass storage, grammar::BuiltIn which) const;
  /// Adds a variable of `type` if there is no such built-in, whose type may otherwise differ.
  Place built_in(grammar::StorageClass storage, grammar::BuiltIn which, ir::Value type);
  /// An input or an output.
  ir::Value add_varying(grammar::StorageClass storage, ir::Value type, uint32_t location,
                        uint32_t component = 0);
  /// The variable at a binding, or null.
  ir::Value find_binding(uint32_t set, uint32_t binding) const;
  /// These fail, naming `key`, if the binding is taken.
  void check_free(std::string_view key, uint32_t set, uint32_t binding) const;
  ir::Value add_binding(std::string_view key, grammar::StorageClass storage, ir::Value type,
                        uint32_t set, uint32_t binding);

  /// Sends every use of inputs or outputs to Private variables, and returns those, which have the
  /// bare types of rewrite::Shadows. The caller fills or drains them, and may remove the originals
  /// with `module().remove`.
  std::vector<ir::Value> privatize(ir::Values variables);
  rewrite::Shadows& shadows() { return shadows_; }
  /// Set where the shader's own code has changed, so that the passes may find more to do in it.
  bool is_untidy = false;

  // Building.

  ir::Value pointer(const Place& place);
  Term load(const Place& place) { return {builder_, builder_.load(pointer(place))}; }
  void store(const Place& place, const Term& term) { builder_.store(pointer(place), term.value()); }
  /// Ends the invocation, so only where no derivative follows.
  void discard_if(const Term& condition);
  template <class Build>
  void build_if(const Term& condition, Build build) {
    builder_.build_if(
        condition.value(), {}, [&](ir::RegionId /*merge*/) { build(); },
        [](ir::RegionId /*merge*/) {});
  }

  // Duties.

  /// Fails if it is about state that an earlier lowering compiled in, which would then apply twice.
  void add_duty(ir::Duty duty);
  /// Declares `capability`, and asks for the device feature behind it.
  void require_feature(grammar::Capability capability, std::string feature);

 private:
  rewrite::FoldingBuilder builder_{module()};
  rewrite::Shadows shadows_{*this};
  std::optional<std::vector<ir::Value>> exits_;
  std::vector<ir::Duty> earlier_duties_;
};

/// Such as "set 3, binding 0".
std::string binding_text(uint32_t set, uint32_t binding);

}  // namespace sinter::lowering
