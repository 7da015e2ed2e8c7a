// The writer spells a Scope as a switch with only a default. Every way out of a Scope is a jump to
// its merge or beyond, so as the body of a loop it runs once, and invocations reconverge as before:
//
//     scope { A; exit }     =>     loop { A; exit } continuing { repeat }

#include "avoid/avoid.hpp"
#include "ir/builder.hpp"
#include "ir/restructure.hpp"
#include "ir/walk.hpp"

namespace sinter::avoid {
namespace {

using namespace ir;

bool is_default_only(const Module& module, const Inst& inst) {
  if (inst.op != Op::Switch) return inst.op == Op::Scope;
  const Region& first = module[module.first_region(inst)];
  return !first.next && first.case_values.empty();
}

}  // namespace

void default_switches(Module& module) {
  Builder builder(module);
  ir::rewrite(module, [&](Value value, const Inst& inst) {
    if (!is_default_only(module, inst)) return;
    const RegionId body = module.first_region(inst);
    reduce_to_scope(module, value, body);
    module.define(value, {Op::Loop, {}, {}, {0}});
    module.edit(body).kind = RegionKind::Body;
    builder.move_to_end(module.add_region(value, RegionKind::Continuing, body));
    builder.set_location(inst.location);
    builder.jump(body);
  });
}

}  // namespace sinter::avoid
