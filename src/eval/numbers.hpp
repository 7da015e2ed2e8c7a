// Between a module's constants and the plain numbers of `compute`.
#pragma once

#include "eval/compute.hpp"

namespace sinter::eval {

std::optional<Shape> shape_of(const ir::Module& module, ir::Value type);

/// Returns whether every part of `constant` is known. `numbers` must start as zeros.
bool read_numbers(const ir::Module& module, ir::Value constant, Numbers& numbers);

ir::Value make_numbers(ir::Module& module, ir::Value type, const Numbers& numbers);

}  // namespace sinter::eval
