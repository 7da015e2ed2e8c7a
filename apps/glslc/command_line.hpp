#pragma once

#include <span>
#include <string>
#include <string_view>

#include "glslc/request.hpp"
#include "sinter/result.hpp"

namespace sinter::glslc {

/// Unless it asks for help or the version, the request has files, and flags that go together.
Result<Request> parse_command_line(std::span<const std::string_view> arguments);

std::string help();

}  // namespace sinter::glslc
