// The ways to fold one instruction. Each returns a value of the same type that may stand for
// `spec`, building what it needs, or null.
//
// `spec` is pure, has no decorations beyond its flags and a fast-math mode, has passed
// ir::check_types, and its type `is_data`. The caller sees to NonUniform.
#pragma once

#include "ir/builder.hpp"

namespace sinter::rewrite {

/// Applies the first algebraic rule that matches.
ir::Value apply_rules(ir::Builder& builder, const ir::InstSpec& spec);

}  // namespace sinter::rewrite
