// sinter-opt: Sinter behind the command line of spirv-opt.

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "cli/sources.hpp"
#include "cli/words.hpp"
#include "dropin/command_line.hpp"
#include "dropin/steps.hpp"
#include "platform/system.hpp"

namespace sinter::dropin {
namespace {

/// The parts of a SPIR-V header that flags put limits on.
struct Header {
  std::uint32_t minor_version;
  std::uint32_t id_bound;
};

/// `module` has been read, or refused only as unsupported, so its header is whole.
Header header_of(std::span<const std::byte> module) {
  const std::vector<std::uint32_t> words = cli::to_words(module.first(4 * sizeof(std::uint32_t)));
  return {.minor_version = words[1] >> 8 & 0xFF, .id_bound = words[3]};
}

void report(std::string_view severity, std::string_view text) {
  cli::print_to_stderr(fmt::format("sinter-opt: {}: {}\n", severity, cli::escape_controls(text)));
}

Result<void> check_version(std::span<const std::byte> module, const Request& request) {
  if (!request.target_env || request.skip_validation) return {};
  const std::uint32_t minor_version = header_of(module).minor_version;
  if (minor_version <= request.target_env->minor_version) return {};
  return Error{
      ErrorKind::InvalidInput,
      fmt::format("it is SPIR-V 1.{}, and --target-env={} takes at most 1.{}", minor_version,
                  request.target_env->name, request.target_env->minor_version)};
}

Result<void> write_output(std::span<const std::byte> module, const Request& request) {
  if (const std::uint32_t bound = header_of(module).id_bound; bound > request.max_id_bound) {
    return Error{ErrorKind::InvalidOption,
                 fmt::format("the output needs an id bound of {}, past --max-id-bound={}", bound,
                             request.max_id_bound)};
  }
  if (auto safe = cli::Sources().check_spared("the output", request.output); !safe) return safe;
  return cli::write_file(request.output, module);
}

/// No words stand for the input itself.
Result<std::vector<std::uint32_t>> transform(std::span<const std::byte> input,
                                             const Request& request) {
  Result<Module> module = Module::read(input);
  if (!module && module.error().kind != ErrorKind::Unsupported) return module.error();
  if (const Result<void> fits = check_version(input, request); !fits) return fits.error();
  if (request.steps.empty()) return std::vector<std::uint32_t>();
  if (!module) return module.error();
  if (const Result<void> done = run_steps(*module, request); !done) return done.error();
  return module->write();
}

Result<void> process(const Request& request) {
  const Result<std::string> contents = cli::read_file(request.input);
  if (!contents) return cli::in_file(request.input, contents.error());
  const std::span<const std::byte> input = std::as_bytes(std::span(*contents));

  const Result<std::vector<std::uint32_t>> words = transform(input, request);
  if (!words) {
    const auto only_improves = [](const Step& step) {
      return step.flag->action == Action::Improve;
    };
    if (words.error().kind != ErrorKind::Unsupported ||
        !std::ranges::all_of(request.steps, only_improves)) {
      return cli::in_file(request.input, words.error());
    }
    report("warning", cli::in_file(request.input, words.error()).message + "; copied unchanged");
  }
  const bool is_changed = words && !words->empty();
  return write_output(is_changed ? std::as_bytes(std::span(*words)) : input, request);
}

Result<void> print(const std::string& text) {
  return cli::write_file(std::string(cli::kStandardStream), text);
}

Result<void> run(std::span<const std::string_view> arguments) {
  const Result<Request> request = parse_command_line(arguments);
  if (!request) return request.error();
  if (request->wants_help) return print(help());
  if (request->wants_version) return print(fmt::format("sinter-opt {}\n", version()));
  for (const Flag* flag : request->skipped) {
    report("warning", fmt::format("Sinter has no pass like {}, so it is skipped", flag->name));
  }
  return process(*request);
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
