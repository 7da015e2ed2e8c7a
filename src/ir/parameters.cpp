#include "ir/parameters.hpp"

#include "ir/builder.hpp"
#include "ir/control.hpp"

namespace sinter::ir {

namespace {

/// Looking for twins is quadratic.
constexpr size_t kMaxTwinDistance = 16;

/// The one value that `param` takes, apart from undefined ones, or null.
Value sole_argument(const Module& module, const Edges& edges, const Inst& param) {
  Value sole = param.initializer();
  for (const Value jump : edges.to(param.parent)) {
    const Value argument = module[jump].operand(param.position());
    if (!sole || module[sole].op == Op::Undef) {
      sole = argument;
    } else if (argument != sole && module[argument].op != Op::Undef) {
      return {};
    }
  }
  return sole;
}

bool is_visible_at(const Module& module, Value value, RegionId label, const IdSet<RegionId>& open) {
  if (module.is_global(value) || open.contains(scope_of(module, value))) return true;
  const RegionId continuing = module[module[value].parent].next;
  return is_loop_param(module, module[value]) && (continuing == label || open.contains(continuing));
}

Value earlier_twin(const Module& module, const Edges& edges, const Inst& param) {
  const uint32_t position = param.position();
  const Values params = module[param.parent].params;
  for (uint32_t i = position; i-- > 0 && position - i <= kMaxTwinDistance;) {
    const Inst& other = module[params[i]];
    bool is_twin = other.op == Op::Param && other.type == param.type &&
                   other.flags == param.flags && !other.decorations &&
                   other.initializer() == param.initializer();
    for (const Value jump : edges.to(param.parent)) {
      is_twin = is_twin && module[jump].operand(i) == module[jump].operand(position);
      if (!is_twin) break;
    }
    if (is_twin) return params[i];
  }
  return {};
}

}  // namespace

void prune_params(Module& module, const Edges& edges, RegionId label, const IdSet<RegionId>& open) {
  bool pruned = false;
  for (const Value param : module[label].params) {
    const Inst& inst = module[param];
    if (inst.decorations) continue;
    Value same = sole_argument(module, edges, inst);
    if (!same || !is_visible_at(module, same, label, open) ||
        loses_non_uniform(module, same, inst.flags)) {
      same = earlier_twin(module, edges, inst);
    }
    if (!same) continue;
    module.replace(param, same);
    pruned = true;
  }
  if (!pruned) return;
  edges.filter_params(module, label, [&](Value param) { return module[param].op == Op::Param; });
}

void prune_loop_params(Module& module, RegionId body) {
  const Value back_edge = back_edge_of(module, body);
  if (!back_edge) return;
  module.resolve_operands(back_edge);
  const Values params = module[body].params;
  for (const Value param : params) {
    const Inst& inst = module[param];
    const Value next = module[back_edge].operand(inst.position());
    const bool is_unchanged =
        next == param || next == inst.initializer() || module[next].op == Op::Undef;
    if (is_unchanged && !inst.decorations &&
        !loses_non_uniform(module, inst.initializer(), inst.flags)) {
      module.replace(param, inst.initializer());
    }
  }
  const auto is_kept = [&](Value param) { return module[param].op == Op::Param; };
  module.filter_operands(back_edge, [&](uint32_t i) { return is_kept(params[i]); });
  module.filter_params(body, is_kept);
}

}  // namespace sinter::ir
