#include "dropin/steps.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <utility>

#include "cli/console.hpp"
#include "common/split.hpp"

namespace sinter::dropin {
namespace {

Options options_for(const Step& step, const Request& request) {
  Options options = {.specializations = step.defaults,
                     .freeze_specialization = step.flag->name == "--freeze-spec-const",
                     .verify_each = request.validate_after_all};
  if (!request.print_all && !request.time_report) return options;
  options.after_pass = [&request](const PassReport& pass, const Module& module) {
    if (request.time_report) {
      const std::chrono::duration<double, std::milli> time = pass.time;
      cli::print_to_stderr(fmt::format("{:20}{:10.3f} ms\n", pass.name, time.count()));
    }
    if (request.print_all) {
      cli::print_to_stderr(fmt::format("// after {}\n{}", pass.name, module.print()));
    }
  };
  return options;
}

/// Bindings go first, since the length of one may be a specialisation constant.
Result<void> prune(Module& module, std::string_view which, const Options& options,
                   const Request& request) {
  const std::array<std::pair<std::string_view, bool>, 3> kinds = {{
      {"prune-bindings", request.preserve_bindings},
      {"prune-inputs", request.preserve_interface},
      {"prune-constants", request.preserve_spec_constants},
  }};
  std::vector<std::string_view> passes;
  for (const auto& [pass, is_preserved] : kinds) {
    if (!is_preserved && (which == kPrune || which == pass)) passes.push_back(pass);
  }
  return run_passes(module, passes, options);
}

Result<void> run_pass(Module& module, std::string_view pass, Options options,
                      const Request& request) {
  if (pass.starts_with(kPrune)) return prune(module, pass, options, request);
  if (pass != kAllForSpeed && pass != kAllForSize) return run_passes(module, {&pass, 1}, options);
  options.level = pass == kAllForSize ? Level::Size : Level::Speed;
  options.prune_unused =
      !request.preserve_bindings && !request.preserve_interface && !request.preserve_spec_constants;
  Result<void> done = module.optimize(options);
  if (!done || options.prune_unused) return done;
  return prune(module, kPrune, options, request);
}

}  // namespace

Result<void> run_steps(Module& module, const Request& request) {
  if (request.print_all) cli::print_to_stderr("// as read\n" + module.print());
  for (const Step& step : request.steps) {
    const Options options = options_for(step, request);
    for (const std::string_view pass : split_words(step.flag->detail)) {
      if (const Result<void> done = run_pass(module, pass, options, request); !done) {
        return Error{done.error().kind,
                     fmt::format("{}: {}", step.flag->name, done.error().message)};
      }
    }
  }
  return {};
}

}  // namespace sinter::dropin
