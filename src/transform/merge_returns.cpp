// The body goes into a Scope, and its returns become exits. Nothing runs between the merge and the
// one return, so it does not matter which invocations meet there.

#include "transform/merge_returns.hpp"

#include "ir/control.hpp"
#include "ir/restructure.hpp"
#include "ir/walk.hpp"

namespace sinter::transform {
namespace {

using namespace ir;

void merge_in(Module& module, const Inst& function) {
  const bool is_void = module[function.type].op == Op::TypeVoid;
  bool can_merge = is_void || facts(module, function.type).is_data;
  uint32_t returns = 0;
  walk(module, function.body(), [&](Value /*value*/, const Inst& inst) {
    if (inst.is_return()) ++returns;
    if (inst.is_construct() && yields_non_data(module, inst)) can_merge = false;
  });
  if (returns > 1 && can_merge) join_returns(module, function);
}

}  // namespace

void merge_returns(Module& module) {
  for_each_function(module,
                    [&](Value /*value*/, const Inst& function) { merge_in(module, function); });
}

}  // namespace sinter::transform
