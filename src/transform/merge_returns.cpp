// The body goes into a Scope, and its returns become exits. Nothing runs between the merge and the
// one return, so it does not matter which invocations meet there:
//
//     if c { return a }  return b     =>     %r = scope { if c { exit(a) }  exit(b) };  return %r

#include "transform/merge_returns.hpp"

#include "ir/builder.hpp"
#include "ir/control.hpp"
#include "ir/restructure.hpp"
#include "ir/walk.hpp"

namespace sinter::transform {
namespace {

using namespace ir;

void merge_in(Module& module, const Inst& function) {
  const RegionId body = function.body();
  const bool is_void = module[function.type].op == Op::TypeVoid;
  bool can_merge = is_void || facts(module, function.type).is_data;
  uint32_t returns = 0;
  walk(module, body, [&](Value /*value*/, const Inst& inst) {
    if (inst.op == Op::Return || inst.op == Op::ReturnValue) ++returns;
    if (!inst.is_construct()) return;
    const bool is_too_deep = inst.parent == body && height_of(module, inst) >= kMaxNesting;
    if (is_too_deep || yields_non_data(module, inst)) can_merge = false;
  });
  if (returns < 2 || !can_merge) return;

  // The straight code before the first construct stays where it is, with its debug records.
  Builder builder(module);
  const Value first = first_construct(module, body);
  builder.move_before(first);
  const Value scope = builder.construct(Op::Scope);
  module.splice(first, module.first_region(module[scope]), {});
  const Value result = turn_returns_into_exits(module, scope, function.type,
                                               function.flags & Flag::RelaxedPrecision);
  builder.move_to_end(body);
  result ? builder.insert({Op::ReturnValue, {}, {result}}) : builder.insert({Op::Return});
}

}  // namespace

void merge_returns(Module& module) {
  for_each_function(module,
                    [&](Value /*value*/, const Inst& function) { merge_in(module, function); });
}

}  // namespace sinter::transform
