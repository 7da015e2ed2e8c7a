#include "stage/variables.hpp"

#include "ir/decorations.hpp"
#include "ir/types.hpp"

namespace sinter::stage {

using namespace ir;
using grammar::BuiltIn;
using grammar::Decoration;
using grammar::StorageClass;

std::optional<BuiltIn> built_in_of(const ir::Module& module, Value target,
                                   std::optional<uint32_t> member) {
  const auto number = decoration_value(module, target, Decoration::BuiltIn, member);
  return number ? std::optional(BuiltIn{*number}) : std::nullopt;
}

bool is_declared(const ir::Module& module, Value variable, Decoration decoration) {
  const Value element = innermost_element(module, pointee_of(module, variable));
  return has_decoration(module, variable, decoration) ||
         has_decoration(module, element, decoration);
}

bool is_per_patch(const ir::Module& module, Value variable) {
  // Some compilers leave Patch off the levels.
  const std::optional<BuiltIn> which = built_in_of(module, variable);
  return which == BuiltIn::TessLevelOuter || which == BuiltIn::TessLevelInner ||
         is_declared(module, variable, Decoration::Patch);
}

bool is_per_vertex(const ir::Module& module, grammar::ExecutionModel model, Value variable) {
  using Model = grammar::ExecutionModel;
  const bool is_input = module[variable].storage_class() == StorageClass::Input;
  switch (model) {
    case Model::TessellationControl: return !is_per_patch(module, variable);
    case Model::TessellationEvaluation: return is_input && !is_per_patch(module, variable);
    case Model::Geometry: return is_input;
    case Model::MeshNV:
    case Model::MeshEXT: return !is_input;
    case Model::Fragment:
      return is_input && is_declared(module, variable, Decoration::PerVertexKHR);
    default: return false;
  }
}

bool forces_sample_shading(const ir::Module& module, Value variable) {
  if (module[variable].storage_class() != StorageClass::Input) return false;
  const std::optional<BuiltIn> which = built_in_of(module, variable);
  return which == BuiltIn::SampleId || which == BuiltIn::SamplePosition ||
         is_declared(module, variable, Decoration::Sample);
}

}  // namespace sinter::stage
