// The errors that several commands make.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "cli/files.hpp"
#include "sinter/result.hpp"

namespace sinter::cli {

inline Error bad_option(std::string message) {
  return {ErrorKind::InvalidOption, std::move(message)};
}

/// `error`, with the name of an input in front of its message.
inline Error in_file(std::string_view path, const Error& error) {
  return {error.kind, input_name(path) + ": " + error.message};
}

}  // namespace sinter::cli
