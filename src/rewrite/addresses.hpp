#pragma once

#include "ir/builder.hpp"

namespace sinter::rewrite {

/// Folds a kernel's pointer arithmetic, its casts of pointers, and its loads of constant tables.
/// Returns null for anything else.
ir::Value fold_address(ir::Builder& builder, const ir::InstSpec& spec);

}  // namespace sinter::rewrite
