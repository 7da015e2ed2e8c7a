// OpKill may either end the invocation or leave it running as a helper, as the driver likes. Unless
// the user says which, passes must allow for both, and it is written back as it came.
//
// A demoted invocation carries on after the construct that the Kill stood in, with undefined
// results, as it did in the source. This needs the variables not to have been promoted yet.

#include "transform/resolve_kills.hpp"

#include <vector>

#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/versions.hpp"
#include "ir/walk.hpp"
#include "stage/variables.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::transform {
namespace {

using namespace ir;

Value undefined(Module& module, Value type) {
  if (!facts(module, type).is_data) unsupported("a demote where a pointer or handle must be given");
  return make_undef(module, type);
}

/// Puts a way on in place of `terminator`, and of each Unreachable that it now leads to.
void carry_on(Builder& builder, Value terminator) {
  if (stack_is_low()) return on_fresh_stack([&] { carry_on(builder, terminator); });
  Module& module = builder.module();
  const Region& region = module[module[terminator].parent];
  const Inst& owner = module[region.owner];
  builder.move_before(terminator);
  if (region.kind != RegionKind::Function) {
    std::vector<Value> arguments;
    for (const Value param : module[owner.merge()].params) {
      arguments.push_back(undefined(module, module[param].type));
    }
    builder.jump(owner.merge(), arguments);
  } else if (module[owner.type].op == Op::TypeVoid) {
    builder.insert({Op::Return});
  } else {
    builder.insert({Op::ReturnValue, {}, {undefined(module, owner.type)}});
  }
  module.remove(terminator);
  if (owner.is_construct() && module[owner.next].op == Op::Unreachable)
    carry_on(builder, owner.next);
}

std::vector<Value> find_kills(const Module& module) {
  std::vector<Value> kills;
  walk(module, [&](Value value, const Inst& inst) {
    if (inst.op == Op::Kill) kills.push_back(value);
  });
  return kills;
}

}  // namespace

void turn_kills_into_demotes(Module& module) {
  const std::vector<Value> kills = find_kills(module);
  if (kills.empty()) return;
  stage::allow_demotes(module);
  Builder builder(module);
  for (const Value kill : kills) {
    builder.move_before(kill);
    builder.insert({Op::DemoteToHelperInvocation});
    carry_on(builder, kill);
  }
}

void turn_kills_into_terminates(Module& module) {
  const std::vector<Value> kills = find_kills(module);
  if (kills.empty()) return;
  if (!has_core_discards(module)) require_extension(module, "SPV_KHR_terminate_invocation");
  for (const Value kill : kills) module.define(kill, {Op::TerminateInvocation});
}

}  // namespace sinter::transform
