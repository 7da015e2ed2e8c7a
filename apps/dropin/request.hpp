// What spirv-opt's flags ask for, whether they come from a command line or through its library.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dropin/flags.hpp"
#include "sinter/result.hpp"
#include "sinter/sinter.hpp"
#include "sinter/specialization.hpp"

namespace sinter::dropin {

/// A flag that stands for passes.
struct Step {
  const Flag* flag;
  /// The flag's value, for its passes.
  std::string text = {};
  std::vector<Specialization> defaults = {};
  /// For this step alone, as the library may ask.
  bool preserve_interface = false;
  /// For a step of the library's that shares data with its caller: runs first, and gives `text`.
  std::function<Result<std::string>(const Module&)> prepare = {};
};

struct Request {
  std::vector<Step> steps;

  // These hold for every step, wherever they stand.
  std::uint64_t avoid = 0;
  std::uint64_t max_id_bound = UINT32_MAX;
  bool exact = false;
  bool preserve_bindings = false;
  bool preserve_interface = false;
  bool preserve_spec_constants = false;
  bool structurize = false;
  bool validate_after_all = false;
};

/// `--name` or `--name=value`.
struct Word {
  explicit Word(std::string_view text);

  std::string_view name;
  std::optional<std::string_view> value;
};

/// Fails unless the flag is implemented, and `value` is what it takes.
Result<void> check_flag(const Flag& flag, std::optional<std::string_view> value);

/// Adds a flag that has been checked. Those that only a program can act on are an error.
Result<void> add_flag(Request& request, const Flag& flag, std::string_view value);
/// Checks and adds a flag that is one word.
Result<void> add_flag(Request& request, std::string_view text);

}  // namespace sinter::dropin
