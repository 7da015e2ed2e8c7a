#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

enum class InlineGoal {
  /// Every call, unless the code would grow out of all proportion.
  Speed,
  /// Only calls whose inlining makes the module smaller.
  Size,
  /// Only calls that pass or return a descriptor, despite DontInline, and as for Speed.
  Descriptors,
};

/// Replaces calls by the code of their callees, and drops the functions that nothing then calls.
void inline_calls(ir::Module& module, InlineGoal goal);

}  // namespace sinter::opt
