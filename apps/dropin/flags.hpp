// What sinter-opt does with each of spirv-opt's flags.
#pragma once

#include <string>
#include <string_view>

namespace sinter::dropin {

enum class Action {
  /// Runs passes that keep the module's meaning, so a module that Sinter cannot handle may be
  /// copied instead.
  Improve,
  /// Runs passes whose effect the caller relies on.
  Transform,
  /// Says how to run the others.
  Configure,
  /// Asks for something that Sinter has no need of.
  Accept,
  /// An optimisation that Sinter lacks: skipped with a warning.
  Skip,
  /// A transformation that Sinter lacks: an error.
  Refuse,
};

enum class Argument {
  None,
  /// `--flag` or `--flag=NUMBER`. Sinter has limits of its own, and only checks the spelling.
  OptionalNumber,
  /// `--flag=VALUE` or `--flag VALUE`.
  Required,
};

struct Flag {
  std::string_view name;
  Action action;
  /// For Improve and Transform, the names of passes, with spaces between. Otherwise, any help.
  std::string_view detail = {};
  Argument argument = Argument::None;
};

/// Stands among the passes for those of prune-bindings, prune-inputs and prune-constants that the
/// --preserve flags allow.
inline constexpr std::string_view kPrune = "prune";
/// These stand for the whole schedule, with that pruning.
inline constexpr std::string_view kAllForSpeed = "all-for-speed";
inline constexpr std::string_view kAllForSize = "all-for-size";

/// Null if there is none.
const Flag* find_flag(std::string_view name);
/// The flag that `name` may be a slip for, or "".
std::string_view similar_flag(std::string_view name);

std::string help();

}  // namespace sinter::dropin
