// Whole files in and out.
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

/// Refuses more than `kMaxModuleBytes`. An error leaves the file's name to the caller.
Result<std::string> read_file(const std::string& path);

/// All at once or not at all, as platform::write_file. An error names the file.
Result<void> write_file(const std::string& path, std::span<const std::byte> contents);
inline Result<void> write_file(const std::string& path, std::string_view text) {
  return write_file(path, std::as_bytes(std::span(text)));
}

/// The error that `write_file` would give, as far as it can be told without writing.
Result<void> check_writable(const std::string& path);

}  // namespace sinter::cli
