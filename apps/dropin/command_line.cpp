#include "dropin/command_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cli/files.hpp"
#include "dropin/values.hpp"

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

constexpr auto kSwitches = std::to_array<std::pair<std::string_view, bool Request::*>>({
    {"--preserve-bindings", &Request::preserve_bindings},
    {"--preserve-interface", &Request::preserve_interface},
    {"--preserve-spec-constants", &Request::preserve_spec_constants},
    {"--print-all", &Request::print_all},
    {"--skip-validation", &Request::skip_validation},
    {"--time-report", &Request::time_report},
    {"--validate-after-all", &Request::validate_after_all},
    {"--version", &Request::wants_version},
    {"--help", &Request::wants_help},
    {"-h", &Request::wants_help},
});

template <class... Parts>
Error mistake(fmt::format_string<Parts...> format, Parts&&... parts) {
  return {ErrorKind::InvalidOption, fmt::format(format, std::forward<Parts>(parts)...)};
}

Error unknown_flag(std::string_view name) {
  const std::string_view similar = similar_flag(name);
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
  explicit Parser(Request& request) : request_(request) {}

  Result<void> parse(std::span<const std::string_view> words) {
    while (!words.empty() && !request_.wants_help && !request_.wants_version) {
      const std::string_view word = words.front();
      words = words.subspan(1);
      const bool is_flag = word.starts_with('-') && word != cli::kStandardStream;
      Result<void> done = is_flag ? parse_flag(word, words) : set(request_.input, word, "input");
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
  Result<void> parse_flag(std::string_view word, std::span<const std::string_view>& rest) {
    const std::size_t equals = word.find('=');
    const std::string_view name = word.substr(0, equals);
    const Flag* flag = find_flag(name);
    if (flag == nullptr) return unknown_flag(name);
    if (flag->action == Action::Refuse) return mistake("{} is not implemented", name);

    std::string_view value;
    if (equals != std::string_view::npos) {
      value = word.substr(equals + 1);
      if (flag->argument == Argument::None) return mistake("{} takes no value", name);
      if (flag->argument == Argument::OptionalNumber && !parse_float(value)) {
        return mistake("{} takes a number, not '{}'", name, value);
      }
    } else if (flag->argument == Argument::Required) {
      if (rest.empty()) return mistake("{} needs a value", name);
      value = rest.front();
      rest = rest.subspan(1);
    }
    return apply(*flag, value);
  }

  Result<void> apply(const Flag& flag, std::string_view value) {
    if (flag.action == Action::Configure) return configure(flag.name, value);
    if (flag.action == Action::Accept) return {};
    if (flag.action == Action::Skip) {
      if (flag.argument == Argument::Required && !parse_unsigned(value)) {
        return mistake("{} takes a number, not '{}'", flag.name, value);
      }
      request_.skipped.push_back(&flag);
      return {};
    }
    Step& step = request_.steps.emplace_back(Step{&flag});
    if (flag.argument != Argument::Required) return {};
    Result<std::vector<Specialization>> defaults = parse_defaults(value);
    if (!defaults) return mistake("{}: {}", flag.name, defaults.error().message);
    step.defaults = *std::move(defaults);
    return {};
  }

  Result<void> configure(std::string_view name, std::string_view value) {
    if (name == "-o") return set(request_.output, value, "output");
    if (name == "-Oconfig") return read_config(std::string(value));
    if (name == "--target-env") return set_target_env(value);
    if (name == "--max-id-bound") {
      const std::optional<std::uint64_t> bound = parse_unsigned(value);
      if (!bound) return mistake("{} takes a number, not '{}'", name, value);
      request_.max_id_bound = *bound;
    }
    for (const auto& [spelling, member] : kSwitches) {
      if (spelling == name) request_.*member = true;
    }
    return {};
  }

  Result<void> set_target_env(std::string_view name) {
    std::string names;
    for (const TargetEnv& env : kTargetEnvs) {
      if (env.name == name) {
        request_.target_env = env;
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

  Request& request_;
  bool in_config_ = false;
};

}  // namespace

Result<Request> parse_command_line(std::span<const std::string_view> arguments) {
  Request request;
  if (const Result<void> done = Parser(request).parse(arguments); !done) return done.error();
  if (request.input.empty()) request.input = cli::kStandardStream;
  if (request.output.empty() && !request.wants_help && !request.wants_version) {
    return mistake("there is no output; give one with -o FILE");
  }
  return request;
}

}  // namespace sinter::dropin
