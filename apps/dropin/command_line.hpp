// spirv-opt's command line. It is parsed by hand because its flags are a program: their order
// matters, they repeat, and some have one dash and several letters.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dropin/flags.hpp"
#include "sinter/result.hpp"
#include "sinter/specialization.hpp"

namespace sinter::dropin {

/// A flag that runs passes.
struct Step {
  const Flag* flag;
  std::vector<Specialization> defaults;
};

struct TargetEnv {
  std::string_view name;
  /// The newest SPIR-V that it takes is 1.`minor_version`.
  std::uint32_t minor_version;
};

struct Request {
  bool wants_help = false;
  bool wants_version = false;

  std::string input;
  std::string output;
  std::vector<Step> steps;
  std::vector<const Flag*> skipped;

  // These hold for every step, wherever they stand.
  std::optional<TargetEnv> target_env;
  std::uint64_t max_id_bound = UINT32_MAX;
  bool preserve_bindings = false;
  bool preserve_interface = false;
  bool preserve_spec_constants = false;
  bool print_all = false;
  bool skip_validation = false;
  bool time_report = false;
  bool validate_after_all = false;
};

Result<Request> parse_command_line(std::span<const std::string_view> arguments);

}  // namespace sinter::dropin
