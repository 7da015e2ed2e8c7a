// Sources that several stages share leave such instructions behind, mostly in code that never runs.
// They have no meaning there, so any result will do. A function that two stages call keeps what
// either may have.

#include "transform/legalize_opcodes.hpp"

#include <vector>

#include "analysis/call_graph.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/versions.hpp"
#include "ir/walk.hpp"
#include "stage/variables.hpp"
#include "support/bit_mask.hpp"

namespace sinter::transform {
namespace {

using namespace ir;

enum class Ability : uint8_t {
  Derivatives = 1 << 0,
  Fragments = 1 << 1,
  Emitting = 1 << 2,
  Barriers = 1 << 3,
};
using Abilities = BitMask<Ability>;

Abilities needed_by(Op op) {
  if (stage::is_interpolation(op)) return Ability::Fragments;
  switch (op) {
    case Op::DemoteToHelperInvocation:
    case Op::IsHelperInvocationEXT: return Ability::Fragments;
    case Op::EmitVertex:
    case Op::EndPrimitive:
    case Op::EmitStreamVertex:
    case Op::EndStreamPrimitive: return Ability::Emitting;
    case Op::ControlBarrier: return Ability::Barriers;
    case Op::ImageGather:
    case Op::ImageDrefGather:
    case Op::ImageSparseGather:
    case Op::ImageSparseDrefGather: return {};
    default: break;
  }
  // What else is pure, and yet depends on its neighbours, takes a derivative.
  const bool is_derivative = grammar::has(op, Trait::Pure) && grammar::has(op, Trait::Convergent);
  return is_derivative ? Ability::Derivatives : Abilities();
}

Abilities abilities_of(const Module& module, grammar::ExecutionModel model) {
  using enum grammar::ExecutionModel;
  const Abilities any = is_at_least(module, 1, 3) ? Ability::Barriers : Abilities();
  switch (model) {
    case Fragment: return any | Abilities(Ability::Derivatives, Ability::Fragments);
    case Geometry: return any | Ability::Emitting;
    case TessellationControl:
    case GLCompute:
    case Kernel:
    case TaskNV:
    case MeshNV:
    case TaskEXT:
    case MeshEXT: return Ability::Barriers;
    default: return any;
  }
}

}  // namespace

void legalize_opcodes(Module& module) {
  // Stages that are not here may call a library's functions.
  if (has_capability(module, grammar::Capability::Linkage)) return;
  const analysis::CallGraph graph(module);
  std::vector<Abilities> allowed(graph.size());
  for (const Value value : module.insts(Section::Header)) {
    const Inst& inst = module[value];
    if (inst.op == Op::EntryPoint) {
      allowed[graph.index_of(inst.entry_function())] |=
          abilities_of(module, inst.execution_model());
    } else if (inst.op == Op::ExecutionMode && graph.can_run(inst.entry_function())) {
      using enum grammar::ExecutionMode;
      const grammar::ExecutionMode mode{inst.literal(0)};
      if (mode == DerivativeGroupQuadsNV || mode == DerivativeGroupLinearNV)
        allowed[graph.index_of(inst.entry_function())] |= Ability::Derivatives;
    }
  }
  for (const uint32_t index : graph.callers_first()) {
    for (const uint32_t callee : graph[index].callees) allowed[callee] |= allowed[index];
    ir::rewrite(module, module[graph[index].function].body(), [&](Value value, const Inst& inst) {
      if (needed_by(inst.op).without(allowed[index]).empty()) return;
      inst.type ? module.replace(value, make_null(module, inst.type)) : module.remove(value);
    });
  }
}

}  // namespace sinter::transform
