// What sinter-opt and the stand-in library do with each of spirv-opt's flags.
#pragma once

#include <span>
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
  /// The same, where the library has a function for it, or no use.
  Direct,
  /// Loosens a rule of validation.
  Relax,
  /// Asks for something that Sinter has no need of.
  Accept,
  /// An optimisation that Sinter lacks: skipped with a warning.
  Skip,
};

enum class Argument {
  None,
  /// `--flag` or `--flag=NUMBER`. Sinter has limits of its own, and only checks the spelling.
  OptionalNumber,
  /// These two are `--flag=VALUE` or `--flag VALUE`.
  Number,
  Text,
};

struct Flag {
  std::string_view name;
  Action action;
  /// For Improve and Transform, the names of passes, with spaces between. One that ends in = is
  /// given the flag's value. Otherwise, any help.
  std::string_view detail = {};
  Argument argument = Argument::None;

  bool needs_value() const { return argument == Argument::Number || argument == Argument::Text; }
};

/// Stands among the passes for those of prune-bindings, prune-inputs and prune-constants that the
/// --preserve flags allow.
inline constexpr std::string_view kPrune = "prune";
/// These stand for the whole schedule, with that pruning.
inline constexpr std::string_view kAllForSpeed = "all-for-speed";
inline constexpr std::string_view kAllForSize = "all-for-size";

std::span<const Flag> all_flags();
/// Null if there is none.
const Flag* find_flag(std::string_view name);

}  // namespace sinter::dropin
