// Values for uniform buffers and push constants, to bake into a shader. docs/uniforms.md is the
// guide, and sinter.hpp has the functions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sinter/specialization.hpp"

namespace sinter {

/// A byte of a uniform buffer, or of the push constants.
struct UniformPlace {
  /// If so, the next three are passed over.
  bool push_constants = false;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// In an array of buffers.
  std::uint32_t element = 0;
  std::uint32_t offset = 0;

  bool operator==(const UniformPlace&) const = default;
};

/// Values may lie only this far into a buffer.
inline constexpr std::uint32_t kMaxUniformBytes = std::uint32_t{1} << 20;

/// What one uniform, or one range of bytes, holds. Give `numbers` or `bytes`.
struct UniformValue {
  /// It must fit the uniform's type. A boolean may set an integer, as that is how buffers hold one.
  using Number = decltype(Specialization::value);

  /// Such as "gamma", "params.gamma" or "lights[2].color.x"; or a place, spelt as "0:1+16",
  /// "0:1[2]+16" or "push+16". If it is empty, `place` counts.
  std::string name;
  UniformPlace place;
  /// Every scalar of the uniform, in the order of declaration, and a matrix by columns. At a
  /// `place`, the uniform is the one that starts there and has this many.
  std::vector<Number> numbers;
  /// As they lie in the buffer. At a `place`, they may cover any range.
  std::vector<std::uint8_t> bytes;

  /// For a struct, or a part of one, that the application has already.
  static UniformValue of_bytes(const UniformPlace& place, std::span<const std::byte> bytes) {
    const auto* const first = reinterpret_cast<const std::uint8_t*>(bytes.data());
    return {{}, place, {}, {first, first + bytes.size()}};
  }
};

/// A uniform that a module reads, and what depends on it. The figures are estimates.
struct UniformUse {
  /// As `UniformValue` takes it: its place, spelt out, if the module has no names.
  std::string name;
  UniformPlace place;
  /// A scalar, a vector or a matrix; or an array that is read whole, or by an index that varies.
  std::uint32_t bytes = 0;
  /// How many of each it decides, alone or with other uniforms.
  std::uint32_t loops = 0;
  std::uint32_t branches = 0;
  /// The arithmetic in those, and that which takes it or what uniforms make of it, in additions.
  std::uint32_t work = 0;
};

}  // namespace sinter
