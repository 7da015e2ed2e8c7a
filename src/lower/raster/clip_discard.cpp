// A fragment that is really clipped has no effects, but may run as a helper for its neighbours'
// derivatives. A demote does just that, and needs a feature. Most shaders can do without:
//
//     needs no helpers   terminate at the start
//     has no effects     terminate at the end

#include "analysis/memory.hpp"
#include "ir/debug_info.hpp"
#include "ir/declarations.hpp"
#include "ir/walk.hpp"
#include "lower/raster/steps.hpp"
#include "stage/variables.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::Capability;

/// Atomics have the traits of any unknown instruction, but helpers take no part in them.
bool may_need_helpers(const Inst& inst) {
  return inst.has(Trait::Convergent) && !grammar::name(inst.op).starts_with("Atomic");
}

/// Whether `test` holds of anything that the shader does, apart from calling and ending.
template <class Test>
bool ever(const ir::Module& module, Test test) {
  return any_inst(module, [&](const Inst& inst) {
    return !inst.has(Trait::Terminator) && inst.op != Op::FunctionCall && inst.op != Op::Variable &&
           !debug_op(module, inst.spec()) && test(inst);
  });
}

void demote_at_start(Shader& shader, const std::function<Term()>& is_clipped) {
  if (!has_capability(shader.module(), Capability::DemoteToHelperInvocation)) {
    shader.require_feature(Capability::DemoteToHelperInvocation, "shaderDemoteToHelperInvocation");
  }
  shader.is_untidy |= allow_demotes(shader.module());
  shader.at_start([&] {
    shader.build_if(is_clipped(), [&] { shader.builder().insert({Op::DemoteToHelperInvocation}); });
  });
}

}  // namespace

void discard_clipped(const Pipeline& pipeline) {
  if (pipeline.clip_tests.empty()) return;
  Shader& shader = *pipeline.fragment;
  const auto is_clipped = [&] {
    Term result = pipeline.clip_tests.front()();
    for (const auto& test : std::span(pipeline.clip_tests).subspan(1)) result = result | test();
    return result;
  };
  const ir::Module& module = shader.module();
  const auto has_effect = [&](const Inst& inst) {
    return analysis::may_write_buffers(module, inst);
  };
  if (!ever(module, may_need_helpers)) {
    shader.at_start([&] { shader.discard_if(is_clipped()); });
  } else if (ever(module, has_effect) ||
             has_capability(module, Capability::DemoteToHelperInvocation)) {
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
