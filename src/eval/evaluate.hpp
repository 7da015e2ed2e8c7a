// From constants of a module to the constant that an operation on them gives. The result is null if
// it is undefined, or less sure than the module asks for.
#pragma once

#include "ir/module.hpp"

namespace sinter::eval {

/// Computes arithmetic whose operands are all constants (ir::is_constant). `spec` is pure, has
/// passed ir::check_types, and its type `is_data`.
ir::Value evaluate(ir::Module& module, const ir::InstSpec& spec);

/// What a SpecConstantOp gives, as far as its operands are known. Fails if its types are wrong.
ir::Value evaluate_operation(ir::Module& module, const ir::InstSpec& spec_constant_op);

inline bool is_settable(const ir::Inst& inst) {
  return inst.op == ir::Op::SpecConstant || inst.op == ir::Op::SpecConstantTrue ||
         inst.op == ir::Op::SpecConstantFalse;
}

/// The ordinary constant that has the default value of one that `is_settable`.
ir::Value default_of(ir::Module& module, const ir::Inst& settable);

}  // namespace sinter::eval
