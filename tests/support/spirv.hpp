// The Khronos tools, for making test inputs and judging outputs.
//
// `env` is a name that spirv-val's --target-env takes. A function that cannot do its job throws
// std::runtime_error with the tool's message.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/compiler.hpp"

namespace sinter::test {

using Words = std::vector<std::uint32_t>;

inline constexpr const char* kDefaultEnv = "vulkan1.3";

/// The module gets the newest SPIR-V version of `env`. Numeric ids keep their numbers.
Words assemble(std::string_view text, const std::string& env = kDefaultEnv);

/// With friendly names, and no header.
std::string disassemble(std::span<const std::uint32_t> words);

Words compile_glsl(std::string_view source, const std::string& stage = "comp",
                   const std::string& env = kDefaultEnv,
                   glsl::DebugInfo debug_info = glsl::DebugInfo::Names);

/// What spirv-val --scalar-block-layout objects to, or "" for a valid module.
std::string validation_error(std::span<const std::uint32_t> words,
                             const std::string& env = kDefaultEnv);

/// The year of the installed SPIRV-Tools, for tests that need a recent one.
int spirv_tools_year();

inline std::span<const std::byte> as_bytes(std::span<const std::uint32_t> words) {
  return std::as_bytes(words);
}

}  // namespace sinter::test
