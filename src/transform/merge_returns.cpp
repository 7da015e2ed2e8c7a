// The body goes into a Scope, and its returns become exits. Nothing runs between the merge and the
// one return, so it does not matter which invocations meet there:
//
//     if c { return a }  return b     =>     %r = scope { if c { exit(a) }  exit(b) };  return %r

#include "transform/merge_returns.hpp"

#include <vector>

#include "ir/builder.hpp"
#include "ir/control.hpp"
#include "ir/walk.hpp"

namespace sinter::transform {
namespace {

using namespace ir;

void merge_in(Module& module, const Inst& function) {
  const RegionId body = function.body();
  const bool is_void = module[function.type].op == Op::TypeVoid;
  bool can_merge = is_void || facts(module, function.type).is_data;
  std::vector<Value> returns;
  walk(module, body, [&](Value value, const Inst& inst) {
    if (inst.op == Op::Return || inst.op == Op::ReturnValue) returns.push_back(value);
    if (!inst.is_construct()) return;
    const bool is_too_deep = inst.parent == body && height_of(module, inst) >= kMaxNesting;
    if (is_too_deep || yields_non_data(module, inst)) can_merge = false;
  });
  if (returns.size() < 2 || !can_merge) return;

  // The straight code before the first construct stays where it is, with its debug records.
  Builder builder(module);
  const Value first = first_construct(module, body);
  builder.move_before(first);
  const Inst& scope = module[builder.construct(Op::Scope)];
  module.splice(first, module.first_region(scope), {});
  for (const Value value : returns) {
    module.define(value, {Op::Jump, {}, module[value].operands()});
    module.edit(value).link = scope.merge().index();
  }
  builder.move_to_end(body);
  if (is_void) {
    builder.insert({Op::Return});
  } else {
    const Value result = module.add_param(scope.merge(), function.type);
    module.edit(result).flags = function.flags & Flag::RelaxedPrecision;
    builder.insert({Op::ReturnValue, {}, {result}});
  }
}

}  // namespace

void merge_returns(Module& module) {
  for_each_function(module,
                    [&](Value /*value*/, const Inst& function) { merge_in(module, function); });
}

}  // namespace sinter::transform
