#pragma once

#include "ir/module.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"

namespace sinter::transform {

/// The pointers that are NonUniform, and those that they are made from. Vulkan asks for the
/// decoration only on the last, so a new access through an earlier one has to add it.
class NonUniformPointers {
 public:
  explicit NonUniformPointers(const ir::Module& module) {
    using ir::Op;
    if (!module.features.has(ir::Feature::NonUniform)) return;
    walk(module, [&](ir::Value value, const ir::Inst& inst) {
      if (!inst.flags.has(ir::Flag::NonUniform) || !is_pointer(module[inst.type])) return;
      while (!found_.contains(value) && !is_variable(module[value])) {
        found_.insert(value);
        const ir::Inst& step = module[value];
        if (step.op == Op::UntypedAccessChainKHR || step.op == Op::UntypedInBoundsAccessChainKHR) {
          value = step.operand(1);
        } else if (step.is_access_chain() || step.op == Op::CopyObject ||
                   step.op == Op::ImageTexelPointer) {
          value = step.operand(0);
        }
      }
    });
  }

  ir::Flags flags_of(ir::Value pointer) const {
    return found_.contains(pointer) ? ir::Flag::NonUniform : ir::Flags();
  }

 private:
  static bool is_variable(const ir::Inst& inst) {
    return inst.op == ir::Op::Variable || inst.op == ir::Op::UntypedVariableKHR;
  }

  IdSet<ir::Value> found_;
};

}  // namespace sinter::transform
