// What a command of the program is made of. CLI11 does the parsing, but is slow to compile, so only
// command.cpp includes it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace sinter::cli {

inline constexpr int kSuccess = 0;
inline constexpr int kFailure = 1;

/// An argument as it was declared, for the manual page and the shells' completions.
struct Parameter {
  std::string_view names;
  /// Empty for a flag.
  std::string_view placeholder;
  std::string_view help;
  std::vector<std::string> choices;
  bool takes_paths = false;
};

/// Binds a command's arguments to variables, which must live as long as its `Action`.
///
/// `names` is "-o,--output", or a bare word for a positional argument, which is required.
/// `placeholder` stands for the value in the help. Empty `choices` allow any value. Shells
/// complete paths where the placeholder holds FILE or DIR, or the argument is a `list`.
class Arguments {
 public:
  using Choices = std::span<const std::string_view>;

  explicit Arguments(CLI::App& app) : app_(app) {}

  void flag(const char* names, bool& value, const char* help);
  void flag(const char* names, const std::function<void()>& when_given, const char* help);
  /// The last one given counts.
  void text(const char* names, const char* placeholder, std::string& value, const char* help,
            Choices choices = {});
  void required_text(const char* names, const char* placeholder, std::string& value,
                     const char* help);
  void number(const char* names, std::uint32_t& value, const char* help, std::uint32_t least = 0);
  /// `-I a -I b`
  void repeated(const char* names, const char* placeholder, std::vector<std::string>& values,
                const char* help, Choices choices = {});
  /// As `repeated`, for values that `accept` parses. It returns what is wrong, or nothing.
  void each(const char* names, const char* placeholder,
            const std::function<std::string(const std::string&)>& accept, const char* help);
  /// `--against a b`
  void list(const char* names, const char* placeholder, std::vector<std::string>& values,
            const char* help);
  /// `-O`, `-Os` or `-O0` gives "", "s" or "0".
  void level(std::string& suffix, const char* help);

  const std::vector<Parameter>& parameters() const { return parameters_; }

 private:
  template <class T>
  CLI::Option* add(Parameter parameter, T& value);

  CLI::App& app_;
  std::vector<Parameter> parameters_;
};

/// Does a command's work once its arguments are parsed, and returns the exit status.
using Action = std::function<int()>;

struct Command {
  const char* name;
  const char* summary;
  /// Lines for the end of the help.
  const char* examples;
  Action (*declare)(Arguments& arguments);
};

std::vector<Parameter> parameters_of(const Command& command);

/// Runs the command that `main`'s arguments name, and returns the exit status.
int dispatch(const char* summary, std::span<const Command> commands, std::span<char* const> argv);

Command opt_command();
Command link_command();
Command info_command();
Command print_command();
Command verify_command();
Command stats_command();

}  // namespace sinter::cli
