// Image accesses that need the other invocations of their quad.
#pragma once

#include "ir/builder.hpp"

namespace sinter::descriptors {

bool takes_derivatives(const ir::Module& module, const ir::Inst& inst);

/// Replaces `sample` by one with explicit gradients, and returns that. What has no such form stays.
ir::Value give_gradients(ir::Builder& builder, ir::Value sample);

}  // namespace sinter::descriptors
