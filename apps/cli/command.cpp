#include "cli/command.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <filesystem>

#include "cli/console.hpp"
#include "cli/suggest.hpp"
#include "sinter/sinter.hpp"

namespace sinter::cli {
namespace {

/// CLI11 has no option whose value is either attached or absent, so a bare `-O` is given an empty
/// one. It takes the arguments last first.
std::vector<std::string> for_parser(std::span<char* const> arguments) {
  std::vector<std::string> words;
  bool options_ended = false;
  for (const std::string_view argument : arguments) {
    words.emplace_back(argument);
    options_ended |= argument == "--";
    if (argument == "-O" && !options_ended) words.emplace_back();
  }
  std::reverse(words.begin(), words.end());
  return words;
}

/// Names the first word that is no command or option of `app`, or returns "". Such a word is the
/// likely cause of whatever else the parser objects to.
std::string name_unknown_word(const CLI::App& app) {
  const bool has_commands = app.get_parent() == nullptr;
  const std::vector<std::string> words = app.remaining();
  if (words.empty() || words.front() == "--") {
    return app.get_subcommands().empty() ? "" : name_unknown_word(*app.get_subcommands().front());
  }
  const bool is_option = words.front().starts_with('-');
  if (!is_option && !has_commands) return "";

  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  for (const CLI::Option* option : app.get_options()) {
    if (!option->get_positional()) known.push_back(option->get_name());
  }
  const std::string word = words.front().substr(0, words.front().find('='));
  const std::vector<std::string_view> candidates(known.begin(), known.end());
  const std::string_view meant = closest(word, candidates);
  return (is_option ? "unknown option " : "unknown command ") + word +
         (meant.empty() ? " (see --help)" : "; did you mean " + std::string(meant) + "?");
}

/// What is wrong with `word`, or "".
std::string check_choice(const std::string& word, const std::vector<std::string>& choices) {
  if (std::ranges::count(choices, word) != 0) return "";
  const std::string_view meant =
      closest(word, std::vector<std::string_view>(choices.begin(), choices.end()));
  if (!meant.empty()) return word + " is unknown; did you mean " + std::string(meant) + "?";
  return word + " is not one of " + CLI::detail::join(choices, ", ");
}

Parameter with_value(const char* names, std::string_view placeholder, const char* help,
                     Arguments::Choices choices = {}) {
  const bool takes_paths = names[0] != '-' || placeholder.find("FILE") != std::string_view::npos ||
                           placeholder.find("DIR") != std::string_view::npos;
  return {names, placeholder, help, {choices.begin(), choices.end()}, takes_paths};
}

}  // namespace

template <class T>
CLI::Option* Arguments::add(Parameter parameter, T& value) {
  std::string help(parameter.help);
  if (!parameter.choices.empty()) help += ": " + CLI::detail::join(parameter.choices, ", ");
  CLI::Option* option = app_.add_option(std::string(parameter.names), value, help)
                            ->type_name(std::string(parameter.placeholder));
  if (option->get_positional()) option->required();
  if (!parameter.choices.empty()) {
    option->check([choices = parameter.choices](const std::string& word) {
      return check_choice(word, choices);
    });
  }
  parameters_.push_back(std::move(parameter));
  return option;
}

void Arguments::flag(const char* names, bool& value, const char* help) {
  app_.add_flag(names, value, help);
  parameters_.push_back({.names = names, .help = help});
}

void Arguments::flag(const char* names, const std::function<void()>& when_given, const char* help) {
  app_.add_flag_callback(names, when_given, help);
  parameters_.push_back({.names = names, .help = help});
}

void Arguments::text(const char* names, const char* placeholder, std::string& value,
                     const char* help, Choices choices) {
  add(with_value(names, placeholder, help, choices), value)->take_last();
}

void Arguments::required_text(const char* names, const char* placeholder, std::string& value,
                              const char* help) {
  add(with_value(names, placeholder, help), value)->required();
}

void Arguments::number(const char* names, std::uint32_t& value, const char* help,
                       std::uint32_t least) {
  add(with_value(names, "N", help), value)
      ->take_last()
      ->check(CLI::Range(least, std::numeric_limits<std::uint32_t>::max()).description(""));
}

void Arguments::repeated(const char* names, const char* placeholder,
                         std::vector<std::string>& values, const char* help, Choices choices) {
  add(with_value(names, placeholder, help, choices), values)->allow_extra_args(false);
}

void Arguments::each(const char* names, const char* placeholder,
                     const std::function<std::string(const std::string&)>& accept,
                     const char* help) {
  const auto accept_all = [names, accept](const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      const std::string problem = accept(value);
      if (!problem.empty()) throw CLI::ValidationError(names, problem);
    }
  };
  app_.add_option_function<std::vector<std::string>>(names, accept_all, help)
      ->type_name(placeholder)
      ->allow_extra_args(false);
  parameters_.push_back(with_value(names, placeholder, help));
}

void Arguments::list(const char* names, const char* placeholder, std::vector<std::string>& values,
                     const char* help) {
  add({.names = names, .placeholder = placeholder, .help = help, .takes_paths = true}, values);
}

void Arguments::level(std::string& suffix, const char* help) {
  const auto check = [](const std::string& value) {
    return value.empty() || value == "s" || value == "0" ? "" : "the levels are -O, -Os and -O0";
  };
  app_.add_option("-O", suffix, help)->type_name("")->take_last()->check(check);
  parameters_.push_back({.names = "-O,-Os,-O0", .help = help});
}

std::vector<Parameter> parameters_of(const Command& command) {
  CLI::App app;
  Arguments arguments(app);
  command.declare(arguments);
  return arguments.parameters();
}

int dispatch(const char* summary, std::span<const Command> commands, std::span<char* const> argv) {
  CLI::App app(summary, std::filesystem::path(argv[0]).stem().string());
  // On Windows too, a word that starts with a slash is a path.
  app.allow_windows_style_options(false);
  app.set_version_flag("--version", "sinter " + std::string(version()));
  app.require_subcommand(0, 1);

  std::vector<Action> actions;
  std::string first_examples = "Examples:";
  for (const Command& command : commands) {
    CLI::App& subcommand = *app.add_subcommand(command.name, command.summary);
    const std::string examples = command.examples;
    subcommand.footer("Examples:\n" + examples);
    first_examples += "\n" + examples.substr(0, examples.find('\n'));
    Arguments declared(subcommand);
    actions.push_back(command.declare(declared));
  }
  app.footer(first_examples);

  try {
    app.parse(for_parser(argv.subspan(1)));
    for (std::size_t i = 0; i < commands.size(); ++i) {
      if (app.got_subcommand(commands[i].name)) return actions[i]();
    }
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    const std::string unknown = name_unknown_word(app);
    const std::string cause = error.what();
    return fail(!unknown.empty()       ? unknown
                : cause.ends_with('?') ? cause
                                       : cause + " (see --help)");
  } catch (const std::exception& error) {
    return fail(error.what());
  }
  return fail("no command given (see --help)");
}

}  // namespace sinter::cli
