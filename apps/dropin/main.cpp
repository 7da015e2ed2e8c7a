// sinter-opt: Sinter behind the command line of spirv-opt.

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "cli/plugins.hpp"
#include "cli/sources.hpp"
#include "dropin/command_line.hpp"
#include "dropin/process.hpp"
#include "dropin/validator.hpp"
#include "platform/system.hpp"

namespace sinter::dropin {
namespace {

void report(std::string_view severity, std::string_view text) {
  cli::print_to_stderr(fmt::format("sinter-opt: {}: {}\n", severity, cli::escape_controls(text)));
}

/// Null, with a warning, if there is none.
const Validator* load_validator() {
  const Result<void*> plugin =
      std::string_view(SINTER_VALIDATOR).empty()
          ? Error{ErrorKind::Internal, "this build of Sinter has no SPIRV-Tools"}
          : cli::load_plugin(SINTER_VALIDATOR, "sinter_validator");
  if (plugin) return static_cast<const Validator*>(*plugin);
  report("warning", fmt::format("the input is not validated, as with --skip-validation: {}",
                                plugin.error().message));
  return nullptr;
}

/// The version is checked apart, so that a build with no validator does it too.
std::string complain(const Words& module, const CommandLine& line, const Validator* validator,
                     bool is_raw) {
  const TargetEnv& env = line.target_env;
  if (const std::uint32_t minor = module[1] >> 8 & 0xFF; minor > env.minor_version) {
    return fmt::format("it is SPIR-V 1.{}, and --target-env={} takes at most 1.{}", minor, env.name,
                       env.minor_version);
  }
  std::vector<std::string_view> relaxations = line.relaxations;
  if (is_raw) relaxations.emplace_back("--before-hlsl-legalization");
  return validator != nullptr ? validator->complain(module, std::string(env.name), relaxations)
                              : "";
}

Host host_for(const CommandLine& line) {
  Host host;
  host.warn = [](const std::string& text) { report("warning", text); };
  host.subject = cli::input_name(line.input) + ": ";
  if (line.print_all) host.print.ir = cli::print_to_stderr;
  if (line.time_report) host.print.times = cli::print_to_stderr;
  if (line.skip_validation) return host;
  host.validate = [&line](const Words& module, bool is_raw) {
    static const Validator* const validator = load_validator();
    return complain(module, line, validator, is_raw);
  };
  return host;
}

Result<void> convert(const CommandLine& line) {
  const Result<std::string> contents = cli::read_file(line.input);
  if (!contents) return cli::in_file(line.input, contents.error());
  const std::span<const std::byte> input = std::as_bytes(std::span(*contents));
  const Result<Words> words = process(input, line.request, host_for(line));
  if (!words) return cli::in_file(line.input, words.error());
  if (auto safe = cli::Sources().check_spared("the output", line.output); !safe) return safe;
  return cli::write_file(line.output, words->empty() ? input : std::as_bytes(std::span(*words)));
}

Result<void> print(const std::string& text) {
  return cli::write_file(std::string(cli::kStandardStream), text);
}

Result<void> run(std::span<const std::string_view> arguments) {
  const Result<CommandLine> line = parse_command_line(arguments);
  if (!line) return line.error();
  if (line->wants_help) return print(help());
  if (line->wants_version) return print(fmt::format("sinter-opt {}\n", version()));
  return convert(*line);
}

}  // namespace
}  // namespace sinter::dropin

int main(int argc, char** argv) {
  sinter::platform::prepare_program();
  const std::vector<std::string_view> arguments(argv + std::min(argc, 1), argv + argc);
  const sinter::Result<void> done = sinter::dropin::run(arguments);
  if (!done) sinter::dropin::report("error", done.error().message);
  return done ? 0 : 1;
}
