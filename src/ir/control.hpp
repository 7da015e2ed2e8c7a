// Shapes of control flow that several parts of the compiler recognise.
#pragma once

#include <algorithm>
#include <optional>

#include "ir/module.hpp"
#include "ir/types.hpp"
#include "support/stack.hpp"

namespace sinter::ir {

/// Where `region` goes, if it holds nothing but a Jump.
inline RegionId sole_jump_target(const Module& module, RegionId region) {
  const Inst& first = module[module[region].first];
  return first.op == Op::Jump ? first.target() : RegionId();
}

/// `if c { jump }`, or its negation: SPIR-V spells it as one branch, with no merge of its own.
struct ConditionalExit {
  Value jump;
  /// Whether the jump is taken when the condition is true.
  bool when;
};

inline std::optional<ConditionalExit> as_conditional_exit(const Module& module, const Inst& inst) {
  if (inst.op != Op::If || !module[inst.merge()].params.empty()) return std::nullopt;
  const RegionId then = module.first_region(inst);
  const RegionId otherwise = module[then].next;
  const RegionId if_true = sole_jump_target(module, then);
  const RegionId if_false = sole_jump_target(module, otherwise);
  if (!if_true || !if_false) return std::nullopt;
  const bool when = if_false == inst.merge();
  if (when == (if_true == inst.merge())) return std::nullopt;
  return ConditionalExit{module[when ? then : otherwise].first, when};
}

/// Whether an If, a Switch or a Loop has a bit of its control mask.
template <class Control>
bool has_control(const Inst& construct, Control bit) {
  return (construct.literal(0) & static_cast<uint32_t>(bit)) != 0;
}

/// Whether a result of `construct` could not go through a phi, as it would have to if a new kind of
/// exit were to cross the construct.
inline bool yields_non_data(const Module& module, const Inst& construct) {
  return std::ranges::any_of(module[construct.merge()].params,
                             [&](Value result) { return !facts_of(module, result).is_data; });
}

/// Null if there is none among the first `within` instructions.
inline Value first_construct(const Module& module, RegionId region, uint32_t within = UINT32_MAX) {
  for (Value value = module[region].first; value && within-- != 0; value = module[value].next) {
    if (module[value].is_construct()) return value;
  }
  return {};
}

inline RegionId default_case_of(const Module& module, const Inst& op_switch) {
  RegionId region = module.first_region(op_switch);
  while (!module[region].is_default) region = module[region].next;
  return region;
}

/// How many constructs deep `construct` goes, itself included.
inline uint32_t height_of(const Module& module, const Inst& construct) {
  if (stack_is_low()) return on_fresh_stack([&] { return height_of(module, construct); });
  uint32_t below = 0;
  for (const RegionId region : module.regions(construct)) {
    for (const Value value : module.insts(region)) {
      if (module[value].is_construct()) below = std::max(below, height_of(module, module[value]));
    }
  }
  return below + 1;
}

/// The region in which `value` is visible, from its definition on. The parameters of a loop's body
/// are visible in its continuing region too.
inline RegionId scope_of(const Module& module, Value value) {
  const RegionId parent = module[value].parent;
  return module[parent].kind == RegionKind::Merge ? module.enclosing(parent) : parent;
}

inline bool is_loop_param(const Module& module, const Inst& inst) {
  return inst.op == Op::Param && module[inst.parent].kind == RegionKind::Body;
}

/// A parameter of a label, and not of a function.
inline bool is_phi(const Module& module, const Inst& inst) {
  return inst.op == Op::Param && module[inst.parent].kind != RegionKind::Function;
}

/// The Jump that repeats the loop whose body this is, or null.
inline Value back_edge_of(const Module& module, RegionId body) {
  const Value last = module[module[body].next].last;
  return module[last].op == Op::Jump && module[last].target() == body ? last : Value();
}

/// As `as_conditional_exit`, if it leaves `loop`.
inline std::optional<ConditionalExit> as_loop_test(const Module& module, const Inst& loop,
                                                   Value test) {
  const std::optional<ConditionalExit> exit = as_conditional_exit(module, module[test]);
  return exit && module[exit->jump].target() == loop.merge() ? exit : std::nullopt;
}

/// The conditional exit with which a continuing region may end, or null.
inline Value loop_test_of(const Module& module, RegionId continuing) {
  const Inst& last = module[module[continuing].last];
  if (last.op != Op::Jump || module[last.target()].kind != RegionKind::Body) return {};
  return as_loop_test(module, module[module[continuing].owner], last.previous) ? last.previous
                                                                               : Value();
}

}  // namespace sinter::ir
