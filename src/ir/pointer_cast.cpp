#include "ir/pointer_cast.hpp"

#include "ir/kernels.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::ir {
namespace {

/// Types share their members, so comparing two could otherwise take exponential time.
constexpr int kMaxComparedAggregates = 1024;

bool has_same_shape(const Module& module, Value a, Value b, int& budget) {
  if (stack_is_low()) return on_fresh_stack([&] { return has_same_shape(module, a, b, budget); });
  if (a == b) return true;
  const Op op = module[a].op;
  const bool is_aggregate = op == Op::TypeStruct || op == Op::TypeArray;
  const std::optional<uint32_t> count = member_count(module, a);
  if (!is_aggregate || op != module[b].op || !count || count != member_count(module, b) ||
      --budget < 0) {
    return false;
  }
  for (uint32_t i = 0; i < (op == Op::TypeStruct ? *count : 1); ++i) {
    if (!has_same_shape(module, module[a].operand(i), module[b].operand(i), budget)) return false;
  }
  return true;
}

}  // namespace

bool may_cast(const Module& module, Value from, Value to) {
  for (const Value type : {from, to}) {
    if (module[type].op != Op::TypePointer || is_address(module, module[type])) return false;
  }
  int budget = kMaxComparedAggregates;
  return has_same_shape(module, module[from].operand(0), module[to].operand(0), budget);
}

void refuse_pointer_casts(const Module& module) {
  if (!module.may_have(kPointerCast) || is_kernel(module)) return;
  walk(module, [&](Value /*value*/, const Inst& inst) {
    if (inst.op != kPointerCast) return;
    invalid("a pointer has the wrong type or storage class, as in HLSL that is not legalised");
  });
}

}  // namespace sinter::ir
