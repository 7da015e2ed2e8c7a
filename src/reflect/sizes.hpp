#pragma once

#include "ir/module.hpp"

namespace sinter::reflecting {

bool is_workgroup_size(const ir::Module& module, ir::Value value);

/// The globals on which an array's length or the size of a workgroup depends.
IdSet<ir::Value> find_size_setters(const ir::Module& module);

}  // namespace sinter::reflecting
