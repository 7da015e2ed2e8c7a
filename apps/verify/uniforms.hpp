// The values that AFTER has baked in, which both sides are then given.
#pragma once

#include <cstddef>

#include "verify/data.hpp"

namespace sinter::device {

/// `frozen`, with each uniform that `program` has as a place and bytes. Throws `Unsupported`.
Frozen with_located_uniforms(const Program& program, Frozen frozen);

/// Takes what that gave.
void pin_uniforms(Plan& plan, const Frozen& frozen);

/// Whether the pin of this index holds in a draw.
bool holds_in(const Plan& plan, std::size_t pin, const Draw& draw);

}  // namespace sinter::device
