#pragma once

#include "ir/module.hpp"

namespace sinter::eval {

/// The constant that an extract, insert, shuffle or select gives, if its operands are constants.
/// Unlike fold_composite it builds no code, so it serves outside functions.
ir::Value evaluate_composite(ir::Module& module, const ir::InstSpec& spec);

}  // namespace sinter::eval
