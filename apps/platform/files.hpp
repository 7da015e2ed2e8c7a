// What standard C++ cannot do with files. An error gives the cause, and not the file's name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "sinter/result.hpp"

namespace sinter::platform {

/// A device and a number on it, which are the same under every name of a file.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

/// Nothing unless there is a regular file.
std::optional<FileIdentity> identity_of(const std::string& path);
std::optional<FileIdentity> identity_of_stdin();

Result<void> write_stdout(std::span<const std::byte> contents);

/// Replaces a regular file all at once or not at all, keeping any symbolic links to it, and on
/// POSIX its permissions. A device or a pipe is written directly.
Result<void> write_file(const std::string& path, std::span<const std::byte> contents);

/// The error that `write_file` would give, as far as it can be told without writing.
Result<void> check_writable(const std::string& path);

}  // namespace sinter::platform
