// spirv-opt's command line. It is parsed by hand because its flags are a program: their order
// matters, they repeat, and some have one dash and several letters.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dropin/request.hpp"
#include "sinter/result.hpp"

namespace sinter::dropin {

struct TargetEnv {
  std::string_view name;
  /// The newest SPIR-V that it takes is 1.`minor_version`.
  std::uint32_t minor_version;
};

struct CommandLine {
  bool wants_help = false;
  bool wants_version = false;

  std::string input;
  std::string output;
  Request request;
  bool print_all = false;
  bool time_report = false;

  bool skip_validation = false;
  TargetEnv target_env = {"spv1.6", 6};
  /// The names of the flags whose action is Relax.
  std::vector<std::string_view> relaxations;
};

Result<CommandLine> parse_command_line(std::span<const std::string_view> arguments);

std::string help();

}  // namespace sinter::dropin
