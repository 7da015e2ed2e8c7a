#pragma once

#include <cstdint>
#include <vector>

#include "tests/preamble/judge.hpp"

namespace sinter::test::preambles {

/// A compute shader, or a vertex and a fragment stage, of mostly uniform expressions under uniform
/// and divergent control flow. Each division is safe only under the branch that it stands in.
std::vector<Source> generate(std::uint32_t seed);

}  // namespace sinter::test::preambles
