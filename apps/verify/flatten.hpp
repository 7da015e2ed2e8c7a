// From reflected types to the numbers that they hold.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sinter/reflection.hpp"
#include "verify/field.hpp"

namespace sinter::device {

Encoding encoding_of(const reflection::Type& scalar);

/// The fields of a block in memory. A run-time array gets at least `elements` elements.
Contents block_contents(const Reflection& module, reflection::TypeIndex block,
                        std::uint32_t elements);

/// One scalar of a stage's input or output.
struct Lane {
  /// Where its vector starts. A long vector of 64-bit numbers runs on into the next location.
  std::uint32_t location = 0;
  /// In 32-bit components from the start of `location`.
  std::uint32_t component = 0;
  /// Without `first_bit` and `name`.
  Field field;
  std::string name;
  /// Of its variable: 1 for the second source of a blend.
  std::uint32_t index = 0;

  /// Its own location, and its component there.
  std::pair<std::uint32_t, std::uint32_t> place() const {
    return {location + component / 4, component % 4};
  }
};

/// In the order of the variable's members, elements, columns and components.
std::vector<Lane> lanes_of(const Reflection& module, const reflection::Variable& variable);

enum class Listed { All, Used };

/// Of those variables that are not built in.
std::vector<Lane> located_lanes(const Reflection& module,
                                std::span<const reflection::Variable> variables, Listed listed);

}  // namespace sinter::device
