#pragma once

#include <vector>

#include "ir/module.hpp"
#include "reflect/type_table.hpp"

namespace sinter::reflecting {

/// Of the function of an entry point. Only a kernel has any.
std::vector<reflection::Argument> arguments_of(const ir::Module& module, ir::Value function,
                                               TypeTable& types);

}  // namespace sinter::reflecting
