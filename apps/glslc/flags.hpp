// The flags of glslc, and what each does to a request.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "glslc/request.hpp"
#include "sinter/result.hpp"

namespace sinter::glslc {

/// One flag as it was given.
struct Use {
  Request& request;
  /// The whole argument, for messages.
  std::string_view argument;
  std::string value;
  /// The arguments that follow. A flag with several values takes them from here.
  std::span<const std::string_view>& rest;
};

struct Flag {
  enum class Value {
    None,
    /// `-DNAME`
    Joined,
    /// `-MF FILE`
    Next,
    /// `-oFILE` or `-o FILE`
    JoinedOrNext,
  };

  std::string_view name;
  Value value;
  /// Follows the name in the help.
  std::string_view placeholder;
  std::string_view help;
  Result<void> (*apply)(const Use&);
};

std::span<const Flag> all_flags();

}  // namespace sinter::glslc
