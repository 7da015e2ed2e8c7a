#include "stage/variables.hpp"

#include "ir/builder.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "ir/versions.hpp"
#include "ir/walk.hpp"

namespace sinter::stage {

using namespace ir;
using grammar::BuiltIn;
using grammar::Decoration;
using grammar::StorageClass;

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

bool allow_demotes(ir::Module& module) {
  require_capability(module, grammar::Capability::DemoteToHelperInvocation);
  if (!has_core_discards(module)) require_extension(module, "SPV_EXT_demote_to_helper_invocation");
  IdSet<Value> pointers;
  for (const Value variable : declarations_of(module, Op::Variable)) {
    if (built_in_of(module, variable) == BuiltIn::HelperInvocation) pointers.insert(variable);
  }
  const uint64_t revision = module.revision();
  Builder builder(module);
  walk(module, [&](Value value, const Inst& inst) {
    if (inst.op == Op::CopyObject || inst.is_access_chain()) {
      if (pointers.contains(inst.pointer())) pointers.insert(value);
    } else if (inst.op == Op::Load && pointers.contains(inst.pointer())) {
      module.define(value, {Op::IsHelperInvocationEXT, inst.type});
    } else if (inst.op == Op::CopyMemory && pointers.contains(inst.copy_source())) {
      builder.move_before(value);
      const Value is_helper = builder.insert({Op::IsHelperInvocationEXT, bool_type(module)});
      module.define(value, {Op::Store, {}, {inst.pointer(), is_helper}});
    }
  });
  return module.revision() != revision;
}

}  // namespace sinter::stage
