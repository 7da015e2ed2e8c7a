// A fragment that is really clipped has no effects, but may run as a helper for its neighbours'
// derivatives. A demote does just that, and needs a feature. Most shaders can do without:
//
//     needs no helpers   terminate at the start
//     has no effects     terminate at the end

#include "analysis/aliasing.hpp"
#include "ir/debug_info.hpp"
#include "ir/declarations.hpp"
#include "ir/versions.hpp"
#include "ir/walk.hpp"
#include "lower/raster/clip_distances.hpp"
#include "stage/accesses.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::Capability;

struct Behaviour {
  bool needs_helpers = false;
  bool has_effects = false;
};

/// Atomics have the traits of any unknown instruction, but helpers take no part in them.
bool may_need_helpers(const Inst& inst) {
  return inst.has(Trait::Convergent) && !grammar::name(inst.op).starts_with("Atomic");
}

bool has_effect(const ir::Module& module, const Inst& inst) {
  const auto is_shared = [&](Value pointer) {
    return analysis::address_of(module, pointer).space >= analysis::Space::Buffer;
  };
  switch (inst.op) {
    case Op::Store:
    case Op::CopyMemory: return is_shared(inst.pointer());
    case Op::GlslModf:
    case Op::GlslFrexp: return is_shared(inst.operand(1));
    default: return inst.has(Trait::Writes);
  }
}

Behaviour behaviour_of(const ir::Module& module) {
  Behaviour behaviour;
  walk(module, [&](Value /*value*/, const Inst& inst) {
    if (inst.has(Trait::Terminator) || inst.op == Op::FunctionCall || inst.op == Op::Variable ||
        debug_op(module, inst.spec())) {
      return;
    }
    behaviour.needs_helpers |= may_need_helpers(inst);
    behaviour.has_effects |= has_effect(module, inst);
  });
  return behaviour;
}

void demote_at_start(Shader& shader, const std::function<Term()>& is_clipped) {
  if (!has_capability(shader.module(), Capability::DemoteToHelperInvocation)) {
    shader.require_feature(Capability::DemoteToHelperInvocation, "shaderDemoteToHelperInvocation");
    if (!has_core_discards(shader.module())) {
      require_extension(shader.module(), "SPV_EXT_demote_to_helper_invocation");
    }
  }
  shader.at_start([&] {
    shader.build_if(is_clipped(), [&] { shader.builder().insert({Op::DemoteToHelperInvocation}); });
  });
  // A driver may read the built-in only once, and so miss the demote.
  if (const Value helper = shader.built_in_variable(grammar::StorageClass::Input,
                                                    grammar::BuiltIn::HelperInvocation)) {
    replace_accesses(shader, describe_port(shader, helper), 0, [&](const Access& access) {
      return shader.builder().insert({Op::IsHelperInvocationEXT, access.type});
    });
  }
}

}  // namespace

void discard_clipped(Shader& shader, const std::function<Term()>& is_clipped) {
  const Behaviour behaviour = behaviour_of(shader.module());
  if (!behaviour.needs_helpers) {
    shader.at_start([&] { shader.discard_if(is_clipped()); });
  } else if (behaviour.has_effects ||
             has_capability(shader.module(), Capability::DemoteToHelperInvocation)) {
    demote_at_start(shader, is_clipped);
  } else {
    // In Mesa 22.3, a load of an input gives what the shader last interpolated from it.
    Term condition;
    shader.at_start([&] { condition = is_clipped(); });
    shader.at_exits([&] { shader.discard_if(condition); });
  }
  if (shader.has_mode(grammar::ExecutionMode::EarlyFragmentTests)) {
    shader.add_duty({.topic = Topic::NoDepthStencilWrites});
  }
}

}  // namespace sinter::lowering
