// This changes results, as the user has asked. A bitcast is spared: its bits may be no number.

#include "transform/relax_floats.hpp"

#include "analysis/lanes.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"

namespace sinter::transform {
namespace {

using namespace ir;

bool is_float32(const Module& module, Value type) {
  const TypeFacts column = analysis::column_facts(module, type);
  return column.kind == ScalarKind::Float && column.width == 32;
}

bool is_float_operation(const Module& module, const Inst& inst) {
  if (inst.op == Op::Bitcast) return false;
  const bool is_comparison = inst.has(Trait::Lanewise) && inst.operand_count == 2 &&
                             facts(module, inst.type).kind == ScalarKind::Bool;
  if (is_comparison) return is_float32(module, module[inst.operand(0)].type);
  return (inst.has(Trait::Pure) || inst.op == Op::Load || inst.op == Op::ImageRead) &&
         is_float32(module, inst.type);
}

}  // namespace

void relax_floats(Module& module) {
  const auto relax = [&](Value value) {
    if (!module[value].flags.has(Flag::RelaxedPrecision)) {
      module.edit(value).flags |= Flag::RelaxedPrecision;
    }
  };
  walk(module, [&](Value value, const Inst& inst) {
    if (is_float_operation(module, inst)) relax(value);
    if (!inst.is_construct()) return;
    for (const RegionId label : module.labels(inst)) {
      for (const Value param : module[label].params) {
        if (is_float32(module, module[param].type)) relax(param);
      }
    }
  });
}

}  // namespace sinter::transform
