#pragma once

#include "ir/decorations.hpp"
#include "ir/types.hpp"

namespace sinter::analysis {

/// Whether a fragment shader that lists `variable` runs for each sample. Its code need not read it.
inline bool forces_sample_shading(const ir::Module& module, ir::Value variable) {
  using grammar::BuiltIn;
  using grammar::Decoration;
  if (module[variable].storage_class() != grammar::StorageClass::Input) return false;
  const BuiltIn built_in{ir::decoration_value(module, variable, Decoration::BuiltIn).value_or(0)};
  ir::Value type = ir::pointee_of(module, variable);
  while (module[type].op == ir::Op::TypeArray) type = module[type].operand(0);
  return built_in == BuiltIn::SampleId || built_in == BuiltIn::SamplePosition ||
         ir::has_decoration(module, variable, Decoration::Sample) ||
         ir::has_decoration(module, type, Decoration::Sample);
}

}  // namespace sinter::analysis
