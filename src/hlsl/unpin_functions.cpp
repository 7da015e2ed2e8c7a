// DontInline is a hint, and gives way where a call cannot be legal.

#include <algorithm>
#include <vector>

#include "hlsl/offsets.hpp"
#include "hlsl/steps.hpp"
#include "ir/walk.hpp"
#include "stage/variables.hpp"

namespace sinter::hlsl {
namespace {

using namespace ir;

/// Whether only the function's callers can tell what `inst` works on.
bool depends_on_caller(const Module& module, const Resources& resources, const Inst& inst) {
  if (stage::is_interpolation(inst.op) || illegal_offset_of(module, inst)) return true;
  return std::ranges::any_of(inst.operands(), [&](Value operand) {
    return module.is_global(operand) && resources.is_pointer_to_copy(module[operand].type);
  });
}

}  // namespace

bool unpin_functions(Module& module, const Resources& resources, Unpin which) {
  IdSet<Value> illegal;
  std::vector<Value> callees;
  for_each_function(module, [&](Value function, const Inst& head) {
    if (resources.are_in(head.type)) illegal.insert(function);
    walk(module, head.body(), [&](Value /*value*/, const Inst& inst) {
      if (depends_on_caller(module, resources, inst)) illegal.insert(function);
      if (inst.op != Op::FunctionCall) return;
      callees.push_back(inst.callee());
      for (const Value argument : inst.call_arguments()) {
        if (!resources.may_pass(argument)) illegal.insert(inst.callee());
      }
    });
  });
  if (std::ranges::none_of(callees, [&](Value callee) { return illegal.contains(callee); })) {
    return false;
  }
  constexpr auto kDontInline = static_cast<uint32_t>(grammar::FunctionControl::DontInline);
  for (const Value callee : callees) {
    if (which == Unpin::Illegal && !illegal.contains(callee)) continue;
    const Inst& head = module[callee];
    module.define(callee, {head.op, head.type, head.operands(), {head.literal(0) & ~kDontInline}});
  }
  return true;
}

}  // namespace sinter::hlsl
