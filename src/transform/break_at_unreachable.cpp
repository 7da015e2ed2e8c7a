// Nothing gets to an Unreachable, so any other terminator will do, with any arguments.

#include "transform/break_at_unreachable.hpp"

#include <vector>

#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/walk.hpp"

namespace sinter::transform {
namespace {

using namespace ir;

/// The innermost loop around `region`, or Scope, which may be written as one. Null if there is
/// none, or in a continuing region, where the writer leaves no Unreachable.
Value loop_around(const Module& module, RegionId region) {
  for (; module[region].kind != RegionKind::Function; region = module.enclosing(region)) {
    if (module[region].kind == RegionKind::Continuing) break;
    const Value owner = module[region].owner;
    if (module[owner].op == Op::Loop || module[owner].op == Op::Scope) return owner;
  }
  return {};
}

}  // namespace

void break_at_unreachable(Module& module) {
  if (!module.may_have(Op::Unreachable) || !module.may_have_any({Op::Loop, Op::Scope})) return;
  Builder builder(module);
  ir::rewrite(module, [&](Value value, const Inst& inst) {
    const Value loop = inst.op == Op::Unreachable ? loop_around(module, inst.parent) : Value();
    if (!loop || yields_non_data(module, module[loop])) return;
    const RegionId merge = module[loop].merge();
    std::vector<Value> results;
    for (const Value result : module[merge].params)
      results.push_back(make_undef(module, module[result].type));
    builder.move_before(value);
    builder.jump(merge, results);
    module.remove(value);
  });
}

}  // namespace sinter::transform
