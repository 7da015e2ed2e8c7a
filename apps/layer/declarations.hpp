// Quick looks at a module's words, to decide what it needs without having Sinter read it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace sinter::layer {

inline constexpr std::uint32_t kHeaderWords = 5;

/// Whether a module has the ClipDistance capability or, like Zink's, a variable of that built-in
/// without it. A member of gl_PerVertex does not count: glslang declares that in every shader.
bool declares_clip_distance(std::span<const std::byte> code);
bool declares_cull_distance(std::span<const std::byte> code);

bool declares_early_tests(std::span<const std::byte> code);
bool declares_second_source(std::span<const std::byte> code);
bool declares_input_attachment(std::span<const std::byte> code);
bool declares_depth_output(std::span<const std::byte> code);
bool declares_transform_feedback(std::span<const std::byte> code);

/// Bit i is set if an output variable starts at Location i.
std::uint32_t output_locations(std::span<const std::byte> code);

/// The indices of the words that hold the binding numbers of a set.
std::vector<std::size_t> binding_words(std::span<const std::byte> code, std::uint32_t set);

/// The instructions of its functions, but for those that only read, name or rearrange values.
std::size_t count_operations(std::span<const std::uint32_t> code);

}  // namespace sinter::layer
