// The formats that pipeline state names. Their layouts are read off Vulkan's names for them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "verify/field.hpp"

namespace sinter::device {

struct StateFormat {
  /// One element. sRGB counts as UNORM, and scaled and shared-exponent formats as integers, since
  /// only the codes matter.
  Contents texel;
  /// Whether a shader sees integers.
  bool is_integer = false;
  bool is_srgb = false;

  Encoding encoding() const { return texel.fields.front().encoding; }
};

/// `id` is one that `state::find_format` gives.
StateFormat describe_format(std::uint32_t id);

/// The UINT format of that size that has the widest channels.
std::uint32_t plain_view(std::size_t bytes);

}  // namespace sinter::device
