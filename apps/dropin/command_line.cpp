#include "dropin/command_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cli/files.hpp"
#include "cli/suggest.hpp"
#include "dropin/mistake.hpp"

namespace sinter::dropin {
namespace {

constexpr auto kTargetEnvs = std::to_array<TargetEnv>({
    {"vulkan1.0", 0},
    {"vulkan1.1", 3},
    {"vulkan1.1spv1.4", 4},
    {"vulkan1.2", 5},
    {"vulkan1.3", 6},
    {"vulkan1.4", 6},
    {"spv1.0", 0},
    {"spv1.1", 1},
    {"spv1.2", 2},
    {"spv1.3", 3},
    {"spv1.4", 4},
    {"spv1.5", 5},
    {"spv1.6", 6},
    {"opengl4.0", 0},
    {"opengl4.1", 0},
    {"opengl4.2", 0},
    {"opengl4.3", 0},
    {"opengl4.5", 0},
    {"opencl1.2", 0},
    {"opencl2.0", 0},
    {"opencl2.1", 0},
    {"opencl2.2", 2},
    {"opencl1.2embedded", 0},
    {"opencl2.0embedded", 0},
    {"opencl2.1embedded", 0},
    {"opencl2.2embedded", 2},
});

constexpr auto kDirections = std::to_array<std::pair<std::string_view, bool CommandLine::*>>({
    {"--print-all", &CommandLine::print_all},
    {"--skip-validation", &CommandLine::skip_validation},
    {"--time-report", &CommandLine::time_report},
    {"--version", &CommandLine::wants_version},
    {"--help", &CommandLine::wants_help},
    {"-h", &CommandLine::wants_help},
});

Error unknown_flag(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Flag& flag : all_flags()) names.push_back(flag.name);
  const std::string_view similar = cli::closest(name, names);
  return !similar.empty() ? mistake("unknown flag {}; did you mean {}?", name, similar)
                          : mistake("unknown flag {}; --help lists the flags", name);
}

/// White space separates, except within double quotes. A # that starts a word ends its line.
Result<std::vector<std::string>> split_config(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find('\0') != std::string_view::npos) return mistake("it is not UTF-8 text");
  std::vector<std::string> words;
  bool in_word = false;
  bool in_quotes = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '#' && !in_word) {
      at = std::min(text.find('\n', at), text.size());
    } else if (!in_quotes && (c == ' ' || c == '\t' || c == '\r' || c == '\n')) {
      in_word = false;
    } else {
      if (!std::exchange(in_word, true)) words.emplace_back();
      if (c == '"') in_quotes = !in_quotes;
      if (c != '"') words.back() += c;
    }
  }
  if (in_quotes) return mistake("a quotation is not closed");
  return words;
}

class Parser {
 public:
  explicit Parser(CommandLine& line) : line_(line) {}

  Result<void> parse(std::span<const std::string_view> words) {
    while (!words.empty() && !line_.wants_help && !line_.wants_version) {
      const std::string_view word = words.front();
      words = words.subspan(1);
      const bool is_flag = word.starts_with('-') && word != cli::kStandardStream;
      Result<void> done = is_flag ? parse_flag(Word(word), words) : set(line_.input, word, "input");
      if (!done) return done;
    }
    return {};
  }

 private:
  static Result<void> set(std::string& path, std::string_view value, std::string_view role) {
    if (value.empty()) return mistake("the name of the {} is empty", role);
    if (!path.empty()) return mistake("there is more than one {}: {} and {}", role, path, value);
    path = value;
    return {};
  }

  /// Takes the flag's value from `rest`, if it stands there.
  Result<void> parse_flag(Word word, std::span<const std::string_view>& rest) {
    const Flag* flag = find_flag(word.name);
    if (flag == nullptr) return unknown_flag(word.name);
    if (!word.value && flag->needs_value() && !rest.empty()) {
      word.value = rest.front();
      rest = rest.subspan(1);
    }
    if (Result<void> fits = check_flag(*flag, word.value); !fits) return fits;
    if (flag->action == Action::Direct) return direct(flag->name, word.value.value_or(""));
    if (flag->action != Action::Relax)
      return add_flag(line_.request, *flag, word.value.value_or(""));
    line_.relaxations.push_back(flag->name);
    return {};
  }

  Result<void> direct(std::string_view name, std::string_view value) {
    if (name == "-o") return set(line_.output, value, "output");
    if (name == "-Oconfig") return read_config(std::string(value));
    if (name == "--target-env") return set_target_env(value);
    for (const auto& [spelling, member] : kDirections) {
      if (spelling == name) line_.*member = true;
    }
    return {};
  }

  Result<void> set_target_env(std::string_view name) {
    std::string names;
    for (const TargetEnv& env : kTargetEnvs) {
      if (env.name == name) {
        line_.target_env = env;
        return {};
      }
      names += fmt::format(" {}", env.name);
    }
    return mistake("--target-env: '{}' is not one of{}", name, names);
  }

  Result<void> read_config(const std::string& path) {
    if (std::exchange(in_config_, true)) return mistake("it may not use -Oconfig itself");
    const Result<std::string> text = cli::read_file(path);
    const Result<std::vector<std::string>> words = text ? split_config(*text) : text.error();
    const Result<void> done =
        words ? parse(std::vector<std::string_view>(words->begin(), words->end())) : words.error();
    in_config_ = false;
    return done ? done : mistake("{}: {}", path, done.error().message);
  }

  CommandLine& line_;
  bool in_config_ = false;
};

}  // namespace

Result<CommandLine> parse_command_line(std::span<const std::string_view> arguments) {
  CommandLine line;
  if (const Result<void> done = Parser(line).parse(arguments); !done) return done.error();
  if (line.input.empty()) line.input = cli::kStandardStream;
  if (line.output.empty() && !line.wants_help && !line.wants_version) {
    return mistake("there is no output; give one with -o FILE");
  }
  return line;
}

}  // namespace sinter::dropin
