#include <algorithm>
#include <array>
#include <utility>

#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "cli/state/state_file.hpp"
#include "sinter/reflection.hpp"

namespace sinter::cli {
namespace {

bool declares(const Reflection& module, const Specialization& value) {
  using Constant = decltype(value.constant);
  return std::ranges::any_of(module.spec_constants, [&](const reflection::SpecConstant& own) {
    return value.constant == Constant(own.id) || value.constant == Constant(own.name);
  });
}

}  // namespace

void StateOption::declare(Arguments& arguments) {
  const auto load = [this](const std::string& path) -> std::string {
    if (state_) return "it is given twice";
    path_ = path;
    const Result<std::string> text = read_file(path);
    Result<PipelineState> state = text ? parse_state(*text) : text.error();
    if (!state) return in_file(path_, state.error()).message;
    state_ = *std::move(state);
    return {};
  };
  arguments.each("--state", "FILE", load,
                 "Compile this fixed-function state, in JSON, into the shaders");
}

Result<void> StateOption::apply(std::span<Module> stages, const Options& options) const {
  if (!state_) return {};
  const Result<LoweredState> lowered = lower(stages, *state_, options);
  if (lowered) return {};
  const Error& error = lowered.error();
  return error.kind == ErrorKind::InvalidOption ? in_file(path_, error) : error;
}

// The state may name an output, so names go last.
Result<void> StateOption::optimize_and_apply(Module& module, const Options& options) const {
  if (!state_) return module.optimize(options);
  Options with_names = options;
  with_names.strip_debug = false;
  if (Result<void> done = module.optimize(with_names); !done) return done;
  if (Result<void> done = apply({&module, 1}, with_names); !done || !options.strip_debug)
    return done;
  constexpr std::array<std::string_view, 2> kStrip = {"strip-debug", "dead-code"};
  return run_passes(module, std::span(kStrip).first(options.level == Level::None ? 1 : 2), options);
}

// Constants settle sizes, and which built-ins a stage writes. Floats are left to the linker, which
// knows which stages must stay exact.
Result<void> StateOption::apply_before_link(std::span<Module> stages, Options& options) const {
  if (!state_) return {};
  const std::vector<Specialization> values = std::exchange(options.specializations, {});
  const bool freezes = std::exchange(options.freeze_specialization, false);
  std::vector<bool> is_used(values.size());
  for (Module& stage : stages) {
    const Result<Reflection> module = reflect(stage);
    if (!module) return module.error();
    Options own = {
        .exact = true, .freeze_specialization = freezes, .after_pass = options.after_pass};
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!declares(*module, values[i])) continue;
      own.specializations.push_back(values[i]);
      is_used[i] = true;
    }
    constexpr std::array<std::string_view, 3> kSettle = {"specialize", "simplify", "dead-code"};
    const auto passes = std::span(kSettle).first(options.level == Level::None ? 1 : kSettle.size());
    if (Result<void> done = run_passes(stage, passes, own); !done) return done;
  }
  // The linker reports these, unless lowering adds them.
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!is_used[i]) options.specializations.push_back(values[i]);
  }
  return apply(stages,
               {.level = Level::None, .exact = options.exact, .after_pass = options.after_pass});
}

}  // namespace sinter::cli
