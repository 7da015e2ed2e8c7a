#include "cli/depfile.hpp"

#include <filesystem>
#include <string_view>

#include "cli/errors.hpp"

namespace sinter::cli {
namespace {

/// What in `path` has no spelling, or "". Make has escapes for some of these, but Ninja would take
/// the backslash as part of the name.
std::string obstacle_in(std::string_view path, Side side) {
  // Ninja ends a name at any of these.
  constexpr std::string_view kSeparators = "\"&'*;<>?^`|";
  for (const char letter : path) {
    if (letter == '\n' || letter == '\r') return "a line break";
    if ((letter & 0xFF) < ' ' || letter == '\x7F') return "a control character";
    // To Make, these turn a rule into an assignment or a pattern.
    const bool changes_rule = letter == '=' || (letter == '%' && side == Side::Target);
    if (changes_rule || kSeparators.find(letter) != std::string_view::npos) return {letter};
  }
  // Make takes these for a wildcard, a member of an archive and a home folder.
  if (path.find(']', path.find('[')) != std::string_view::npos) return "[...]";
  if (path.ends_with(')') && path.find('(') != std::string_view::npos) return "(...) at its end";
  if (path.starts_with('~')) return "~ at its start";
  for (const std::string_view escape : {"\\#", "\\:", "\\$"}) {
    if (path.find(escape) != std::string_view::npos) return std::string(escape);
  }
  for (const char last : {'\\', ':', ' '}) {
    if (path.ends_with(last)) return std::string{'\'', last, '\''} + " at its end";
  }
  return {};
}

}  // namespace

Result<std::string> spell_for_depfile(const std::string& path, Side side) {
  if (const std::string obstacle = obstacle_in(path, side); !obstacle.empty()) {
    return bad_option("a depfile cannot list " + path +
                      ": Make and Ninja have no common spelling " + "for a path that holds " +
                      obstacle);
  }
  // Both know the colon of a drive for what it is.
  std::string text = std::filesystem::path(path).root_name().string();
  std::size_t backslashes = 0;
  for (const char letter : path.substr(text.size())) {
    if (letter == ' ') text.append(backslashes + 1, '\\');
    if (letter == '#' || letter == ':') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return text;
}

}  // namespace sinter::cli
