#pragma once

#include "lower/shader.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

/// Compiles the state of samplers and image views into the reads that go through them.
void lower_samplers(Shaders shaders, std::span<const state::Sampler> samplers);

/// Refuses a module that has one of the bindings but is no `Shader`, and so would go without.
void expect_stage(ir::Module& module, std::span<const state::Sampler> samplers);

}  // namespace sinter::lowering
