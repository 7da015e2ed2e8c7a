#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// The parts of the interface that go if they are unused.
struct Pruning {
  /// Push constants too.
  bool bindings = false;
  bool inputs = false;
  /// Specialisation constants.
  bool constants = false;
};

/// Removes the code, parameters, functions and declarations that no effect depends on.
void remove_dead_code(ir::Module& module, Pruning pruning = {});

}  // namespace sinter::opt
