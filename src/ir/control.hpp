// Shapes of control flow that several parts of the compiler recognise.
#pragma once

#include <optional>

#include "ir/module.hpp"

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

/// The conditional exit with which a continuing region may end, or null.
inline Value loop_test_of(const Module& module, RegionId continuing) {
  const Value candidate = module[module[continuing].last].previous;
  const std::optional<ConditionalExit> exit = as_conditional_exit(module, module[candidate]);
  const bool leaves_loop =
      exit && module[exit->jump].target() == module[module[continuing].owner].merge();
  return leaves_loop ? candidate : Value();
}

}  // namespace sinter::ir
