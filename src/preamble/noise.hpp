#pragma once

#include <span>

#include "preamble/stage.hpp"

namespace sinter::preamble {

/// Finds, in each stage's `noisy`, the floats whose last bit a hash makes visible. A stage that has
/// feeds follows its producer.
void find_noise(std::span<Stage> stages);

/// Whether every driver and the CPU give the same bits for it, wherever it stands.
bool is_reproducible(ir::Op op);

}  // namespace sinter::preamble
