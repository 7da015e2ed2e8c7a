// The program's commands, for the program and for its manual page.
#pragma once

#include <array>

#include "cli/command.hpp"

namespace sinter::cli {

inline constexpr const char* kSummary = "Sinter, a SPIR-V shader compiler";

inline auto all_commands() {
  return std::array{opt_command(),   link_command(),   info_command(),
                    print_command(), verify_command(), stats_command()};
}

}  // namespace sinter::cli
