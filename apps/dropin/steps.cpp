#include "dropin/steps.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <utility>

#include "common/split.hpp"

namespace sinter::dropin {
namespace {

class StepRunner {
 public:
  StepRunner(Module& module, const Request& request, const Printers& print)
      : module_(module), request_(request), print_(print) {}

  Result<bool> run() {
    if (print_.ir) print_.ir("// as read\n" + module_.print());
    for (const Step& step : request_.steps) {
      if (const Result<void> done = run_step(step); !done)
        return Error{done.error().kind,
                     fmt::format("{}: {}", step.flag->name, done.error().message)};
    }
    return has_legalized_;
  }

 private:
  Result<void> run_step(const Step& step) {
    const Result<std::string> text = step.prepare ? step.prepare(module_) : step.text;
    if (!text) return text.error();
    for (std::string& pass : split_words(step.flag->detail)) {
      if (pass.ends_with('=')) pass += *text;
      if (Result<void> done = run_pass(step, pass); !done) return done;
    }
    return {};
  }

  Result<void> run_pass(const Step& step, std::string_view pass) {
    Options options = {.exact = request_.exact,
                       .specializations = step.defaults,
                       .freeze_specialization = step.flag->name == "--freeze-spec-const",
                       .verify_each = request_.validate_after_all};
    const bool legalizes = pass.starts_with("legalize");
    if (print_.ir || print_.times || legalizes) {
      options.after_pass = [this, legalizes](const PassReport& report, const Module& /*module*/) {
        has_legalized_ = has_legalized_ || (legalizes && report.changed);
        print(report);
      };
    }
    if (pass.starts_with(kPrune)) return prune(step, pass, options);
    if (pass != kAllForSpeed && pass != kAllForSize)
      return run_passes(module_, {&pass, 1}, options);
    options.level = pass == kAllForSize ? Level::Size : Level::Speed;
    options.prune_unused = !request_.preserve_bindings && !preserves_interface(step) &&
                           !request_.preserve_spec_constants;
    Result<void> done = module_.optimize(options);
    if (!done || options.prune_unused) return done;
    return prune(step, kPrune, options);
  }

  bool preserves_interface(const Step& step) const {
    return request_.preserve_interface || step.preserve_interface;
  }

  /// Bindings go first, since the length of one may be a specialisation constant.
  Result<void> prune(const Step& step, std::string_view which, const Options& options) {
    const std::array<std::pair<std::string_view, bool>, 3> kinds = {{
        {"prune-bindings", request_.preserve_bindings},
        {"prune-inputs", preserves_interface(step)},
        {"prune-constants", request_.preserve_spec_constants},
    }};
    std::vector<std::string_view> passes;
    for (const auto& [pass, is_preserved] : kinds) {
      if (!is_preserved && (which == kPrune || which == pass)) passes.push_back(pass);
    }
    return run_passes(module_, passes, options);
  }

  void print(const PassReport& pass) const {
    const std::chrono::duration<double, std::milli> time = pass.time;
    if (print_.times) print_.times(fmt::format("{:20}{:10.3f} ms\n", pass.name, time.count()));
    if (print_.ir) print_.ir(fmt::format("// after {}\n{}", pass.name, module_.print()));
  }

  Module& module_;
  const Request& request_;
  const Printers& print_;
  bool has_legalized_ = false;
};

}  // namespace

Result<bool> run_steps(Module& module, const Request& request, const Printers& print) {
  return StepRunner(module, request, print).run();
}

}  // namespace sinter::dropin
