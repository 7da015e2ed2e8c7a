// Bakes compute shaders, and holds the result against spirv-val and the driver.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "sinter/sinter.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test::baking {

using Values = std::vector<UniformValue>;

inline constexpr UniformPlace kPush = {.push_constants = true};
inline constexpr UniformPlace kBuffer = {.binding = 1};

/// What a shader may read: the buffer at binding 1, the two at binding 2, and push constants. Every
/// word starts as a different, ordinary float.
struct Memory {
  Memory();
  /// Of values that have a place and bytes.
  Memory with(const Values& located) const;

  std::array<std::vector<std::byte>, 4> parts;
  /// What the storage buffer at binding 0 starts with.
  std::array<std::byte, 1024> results{};
};

/// Four invocations, in which `i` is the invocation's index and `put` adds a number to its results.
Words shader(const std::string& declarations, const std::string& code);
/// The results of one invocation after another, 64 words each.
Words run(const Words& spirv, const Memory& memory);

/// Each throws on an error, and the first on an invalid output.
Words bake(const Words& spirv, const Options& options);
Values locate(const Words& spirv, const Values& values);
std::string text_of(const Words& spirv);

UniformValue named(std::string name, const std::vector<double>& numbers);
/// `count` bytes that differ from those of `Memory`, and are ordinary floats of any width.
UniformValue range(UniformPlace place, std::uint32_t offset, std::uint32_t count);

/// A baked shader must act on `values` whatever the memory holds in their place, and a guarded one
/// must act on the memory. Returns the baked one.
Words expect_right(const Words& spirv, const Values& values);

}  // namespace sinter::test::baking
