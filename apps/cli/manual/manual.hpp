// The manual page and the shells' completions, made from the commands' own declarations.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace sinter::cli {

std::string man_page(std::span<const Command> commands);

std::string bash_completion(std::span<const Command> commands);
std::string zsh_completion(std::span<const Command> commands);
std::string fish_completion(std::span<const Command> commands);

inline bool is_positional(const Parameter& parameter) { return !parameter.names.starts_with('-'); }

/// Puts a backslash before each of the `special` letters.
inline std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) result += '\\';
    result += letter;
  }
  return result;
}

/// The help without the words that lead into the list of choices.
inline std::string_view short_help(const Parameter& parameter) {
  return parameter.help.substr(0, parameter.help.find(", by default the first of"));
}

}  // namespace sinter::cli
