// Nothing can see an invocation's outputs before it ends or emits, so until then they may live in
// Private variables, their shadows, which the ordinary passes turn into values. An input may be
// copied into one at the start.
#pragma once

#include <optional>
#include <vector>

#include "ir/builder.hpp"
#include "rewrite/stage.hpp"

namespace sinter::rewrite {

/// The instructions before which a stage's outputs must hold their values: the emits of a geometry
/// stage, and otherwise at most one Return, into which several are first joined. Nothing if the
/// code is nested too deeply for that.
std::optional<std::vector<ir::Value>> find_exits(Stage& stage);

class Shadows {
 public:
  explicit Shadows(Stage& stage) : stage_(stage), module_(stage.module()) {}

  /// Returns a new Private variable, of the bare type, that starts with the initializer of
  /// `variable`. The code must not interpolate `variable`.
  ir::Value add(ir::Value variable);
  /// Sends every use of the variables added since the last call to their shadows.
  void redirect();

  /// `type` without the decorations, such as Block and Location, that only an interface may have,
  /// and with 32-bit numbers for narrow ones that the module can only store.
  ir::Value bare(ir::Value type);
  /// Between a type and its bare form.
  ir::Value convert(ir::Builder& builder, ir::Value value, ir::Value type);

 private:
  void redirect(ir::Value value, const ir::Inst& inst);
  ir::Value widened(ir::Value type);

  Stage& stage_;
  ir::Module& module_;
  ir::Builder builder_{module_};
  /// Each variable's shadow. A pointer into one stands for itself.
  IdMap<ir::Value, ir::Value> shadows_;
  IdMap<ir::Value, ir::Value> bare_types_;
};

}  // namespace sinter::rewrite
