// What the fuzzers do with one input. Each returns the promise that Sinter broke, or "".
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "sinter/sinter.hpp"

namespace sinter::fuzz {

/// The ways in which SPIR-V is optimised.
std::span<const Options> option_sets();

/// Reads, optimises and writes. No input may cause an internal error. One that spirv-val accepts
/// may not be called invalid, and must give valid output, with `structurize` even less its merges.
std::string check_spirv(std::span<const std::byte> input, const Options& options);

/// Whatever parses must print as text that parses, and prints the same again.
std::string check_text(std::string_view input);

}  // namespace sinter::fuzz
