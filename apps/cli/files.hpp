// Whole files in and out. Errors give the cause, and leave the file's name to the caller.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "sinter/result.hpp"

namespace sinter::cli {

/// The path that stands for stdin or stdout.
inline constexpr std::string_view kStandardStream = "-";

/// What messages call an input.
inline std::string input_name(std::string_view path) {
  return std::string(path == kStandardStream ? "<stdin>" : path);
}

/// Refuses more than `kMaxModuleBytes`.
Result<std::string> read_file(const std::string& path);

/// Replaces a regular file all at once or not at all, keeping its permissions and any symbolic
/// links to it. A device or a pipe is written directly.
Result<void> write_file(const std::string& path, std::span<const std::byte> contents);

}  // namespace sinter::cli
