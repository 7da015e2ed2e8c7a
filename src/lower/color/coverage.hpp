// The steps by which a fragment's alpha decides which samples it covers.
#pragma once

#include <optional>

#include "lower/shader.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

// These build at the exit.

void apply_alpha_to_coverage(Shader& shader, const Term& alpha, uint32_t samples);
void apply_alpha_test(Shader& shader, const Term& alpha, const state::Integer& compare_op,
                      const state::Value& reference);

/// Whether the SampleMask output keeps this invocation's sample. Nothing if there is no such
/// output.
std::optional<Term> is_sample_kept(Shader& shader, uint32_t samples);

/// Makes a SampleMask output that the code never writes cover every sample.
void initialize_sample_mask(Shader& shader);

}  // namespace sinter::lowering
