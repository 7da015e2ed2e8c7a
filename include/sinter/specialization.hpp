#pragma once

#include <cstdint>
#include <string>
#include <variant>

namespace sinter {

/// A value for one specialisation constant.
struct Specialization {
  /// The constant's bytes as VkSpecializationInfo holds them, zero-extended.
  struct Bits {
    std::uint64_t bits;
  };

  /// Its SpecId, or its name.
  std::variant<std::uint32_t, std::string> constant;
  /// A number must fit the constant's type: an integer may set a float, and 0 or 1 a boolean.
  std::variant<bool, std::int64_t, std::uint64_t, double, Bits> value;
};

}  // namespace sinter
