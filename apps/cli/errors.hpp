// The errors that several commands make.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "cli/files.hpp"
#include "sinter/result.hpp"

namespace sinter::cli {

/// Sets apart the errors of one source within a message. Each is printed on a line of its own,
/// which a line break in a file's name must not be.
inline constexpr char kNextError = '\0';

inline Error bad_option(std::string message) {
  return {ErrorKind::InvalidOption, std::move(message)};
}

/// `error`, with the name of an input in front of its message.
inline Error in_file(std::string_view path, const Error& error) {
  const std::string prefix = input_name(path) + ":";
  // A message about source text may start with "FILE:LINE:" already.
  if (error.message.starts_with(prefix)) return error;
  return {error.kind, prefix + " " + error.message};
}

}  // namespace sinter::cli
