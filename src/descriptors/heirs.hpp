// The variables that take the place of others.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "descriptors/paths.hpp"
#include "ir/builder.hpp"
#include "ir/types.hpp"
#include "stage/bindings.hpp"

namespace sinter::descriptors {

using stage::Binding;

struct Descriptor {
  ir::Value variable;
  Binding binding;
};

/// Every variable that is bound, in the order of their declarations.
std::vector<Descriptor> descriptors_of(const ir::Module& module);

/// The type of each descriptor in `variable`. A Nop if that is untyped.
inline const ir::Inst& element_of(const ir::Module& module, ir::Value variable) {
  return module[ir::innermost_element(module, ir::pointee_of(module, variable))];
}

void rebind(ir::Module& module, ir::Value variable, Binding binding);

/// Such as "albedo (set 0, binding 1)".
std::string describe(const ir::Module& module, ir::Value variable);

/// Loads what `indices` lead to.
ir::Value load_handle(ir::Builder& builder, ir::Value variable, ir::Values indices,
                      ir::Flags flags);

class Heirs {
 public:
  explicit Heirs(ir::Module& module) : module_(module) {}

  /// Declares a variable that holds `type`, with the decorations of `original`, and its name
  /// followed by `suffix`.
  ir::Value add(ir::Value original, ir::Value type, Binding binding, const std::string& suffix);
  /// Removes the steps that nothing uses now, and then `originals`, whose heirs take their places
  /// in the entry points. Fails if one is still in use. `optional` ones then stay instead.
  void succeed(const Paths& paths, ir::Values originals, ir::Values optional = {});

 private:
  void list_heirs(ir::Value entry_point);

  ir::Module& module_;
  std::map<ir::Value, std::vector<ir::Value>> heirs_;
};

}  // namespace sinter::descriptors
