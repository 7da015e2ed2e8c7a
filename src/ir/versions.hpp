// What the version of a module allows or requires. Only a pass that is asked for changes it.
#pragma once

#include <cstdint>

#include "ir/module.hpp"

namespace sinter::ir {

inline bool is_at_least(const Module& module, uint32_t major, uint32_t minor) {
  return module.version >= (major << 16 | minor << 8);
}

/// Subgroup instructions and Vulkan's memory model need it, and it takes nothing away.
inline void raise_to_1_3(Module& module) {
  if (!is_at_least(module, 1, 3)) module.version = 0x10300;
}

/// An entry point lists every global variable that it uses, not just its inputs and outputs.
inline bool lists_all_variables(const Module& module) { return is_at_least(module, 1, 4); }
/// One boolean may choose between vectors or other composites.
inline bool selects_composites(const Module& module) { return is_at_least(module, 1, 4); }
inline bool has_copy_logical(const Module& module) { return is_at_least(module, 1, 4); }
/// Demoting and terminating need no extension, and OpKill is deprecated.
inline bool has_core_discards(const Module& module) { return is_at_least(module, 1, 6); }

}  // namespace sinter::ir
