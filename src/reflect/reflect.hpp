#pragma once

#include "ir/module.hpp"
#include "sinter/reflection.hpp"

namespace sinter::reflecting {

Reflection describe(const ir::Module& module);

/// A whole C string, which is empty for a value that the grammar lacks.
std::string_view enumerant_name(grammar::OperandKind kind, uint32_t value);

}  // namespace sinter::reflecting
