#include "cli/command.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <filesystem>

#include "cli/console.hpp"
#include "sinter/sinter.hpp"

namespace sinter::cli {
namespace {

template <class T>
CLI::Option* add_to(CLI::App& app, const char* names, const char* placeholder, T& value,
                    const char* help, Arguments::Choices choices = {}) {
  CLI::Option* option = app.add_option(names, value, help)->type_name(placeholder);
  if (option->get_positional()) option->required();
  if (!choices.empty()) {
    const std::vector<std::string> allowed(choices.begin(), choices.end());
    option->check(CLI::IsMember(allowed).description(""));
    option->description(std::string(help) + ": " + CLI::detail::join(allowed, ", "));
  }
  return option;
}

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

}  // namespace

void Arguments::flag(const char* names, bool& value, const char* help) {
  app_.add_flag(names, value, help);
}

void Arguments::text(const char* names, const char* placeholder, std::string& value,
                     const char* help, Choices choices) {
  add_to(app_, names, placeholder, value, help, choices)->take_last();
}

void Arguments::required_text(const char* names, const char* placeholder, std::string& value,
                              const char* help) {
  add_to(app_, names, placeholder, value, help)->required();
}

void Arguments::number(const char* names, std::uint32_t& value, const char* help,
                       std::uint32_t least) {
  add_to(app_, names, "N", value, help)
      ->take_last()
      ->check(CLI::Range(least, std::numeric_limits<std::uint32_t>::max()).description(""));
}

void Arguments::repeated(const char* names, const char* placeholder,
                         std::vector<std::string>& values, const char* help, Choices choices) {
  add_to(app_, names, placeholder, values, help, choices)->allow_extra_args(false);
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
}

void Arguments::list(const char* names, const char* placeholder, std::vector<std::string>& values,
                     const char* help) {
  add_to(app_, names, placeholder, values, help);
}

void Arguments::level(std::string& suffix, const char* help) {
  const auto check = [](const std::string& value) {
    return value.empty() || value == "s" || value == "0" ? "" : "the levels are -O, -Os and -O0";
  };
  add_to(app_, "-O", "", suffix, help)->take_last()->check(check);
}

int dispatch(const char* summary, std::span<const Command> commands, std::span<char* const> argv) {
  CLI::App app(summary, std::filesystem::path(argv[0]).filename());
  app.set_version_flag("--version", "sinter " + std::string(version()));
  app.require_subcommand(0, 1);

  std::vector<Action> actions;
  for (const Command& command : commands) {
    CLI::App& subcommand = *app.add_subcommand(command.name, command.summary);
    subcommand.footer(std::string("Examples:\n") + command.examples);
    Arguments declared(subcommand);
    actions.push_back(command.declare(declared));
  }

  try {
    app.parse(for_parser(argv.subspan(1)));
    for (std::size_t i = 0; i < commands.size(); ++i) {
      if (app.got_subcommand(commands[i].name)) return actions[i]();
    }
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    return fail(std::string(error.what()) + " (see --help)");
  } catch (const std::exception& error) {
    return fail(error.what());
  }
  return fail("no command given (see --help)");
}

}  // namespace sinter::cli
