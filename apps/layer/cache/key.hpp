// Names for compiled pipelines: 128 bits of XXH3, over everything that affects the result.
#pragma once

#include <array>

#include "layer/compile.hpp"

namespace sinter::layer {

using Digest = std::array<std::uint8_t, 16>;

/// A hash of the code of the library and of the layer, which the build makes.
extern const char* const kBuildId;

Digest key_of(const Job& job, const Settings& settings);

/// It covers the key, so that an entry under another's name counts as damaged.
Digest checksum_of(const Digest& key, std::span<const std::byte> entry);

}  // namespace sinter::layer
