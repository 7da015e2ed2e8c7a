// sinter verify
#include "verify/verify.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "cli/input.hpp"
#include "cli/optimizer_options.hpp"
#include "cli/verify/bisect.hpp"
#include "cli/verify/images.hpp"
#include "cli/verify/preamble.hpp"
#include "platform/system.hpp"
#include "verify/isolate.hpp"

namespace sinter::cli {
namespace {

using device::Outcome;
using device::Verdict;

constexpr std::array<std::string_view, 2> kPreambleForms = {"compute", "cpu"};
constexpr std::uint32_t kMaxTimeout = 24 * 60 * 60;

struct Request {
  std::vector<std::string> before;
  std::vector<std::string> after;
  std::uint32_t seed = device::VerifyOptions().seed;
  std::uint32_t runs = device::VerifyOptions().runs;
  std::uint32_t timeout = 60;
  std::string device;
  std::string images;
  std::string preamble_form;
  bool bisect = false;
  OptimizerOptions optimizer;
  StateOption state;
  InputOptions glsl;
};

/// Applies `make` to each index of `paths`, and names the file in the first error.
template <class T, class Make>
Result<std::vector<T>> for_each_file(const std::vector<std::string>& paths, const Make& make) {
  std::vector<T> items;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    Result<T> item = make(i);
    if (!item) return in_file(paths[i], item.error());
    items.push_back(*std::move(item));
  }
  return items;
}

Result<std::vector<Words>> load(const std::vector<std::string>& paths, const Request& request) {
  const std::vector<Loaded> all = load_stages(paths, request.glsl);
  return for_each_file<Words>(paths, [&](std::size_t i) { return spirv_of(all[i].input); });
}

Result<std::vector<device::Binary>> reflect_all(const std::vector<std::string>& paths,
                                                std::span<const Words> modules) {
  return for_each_file<device::Binary>(
      paths, [&](std::size_t i) { return device::binary_of(modules[i]); });
}

Result<std::vector<Module>> read_modules(std::span<const Words> stages, const Request& request) {
  return for_each_file<Module>(request.before, [&](std::size_t i) {
    return Module::read(std::as_bytes(std::span(stages[i])));
  });
}

Result<void> check_uniforms(std::span<const Words> stages, const Request& request) {
  Options options = request.optimizer.get();
  if (options.guard_uniforms && request.bisect)
    return bad_option("--bisect cannot go with --guard");
  if (options.uniforms.empty()) return request.optimizer.uniforms().check();
  const auto modules = read_modules(stages, request);
  return modules ? locate_or_suggest(*modules, options) : modules.error();
}

/// Optimises `stages`, and lowers any state, as `opt` would.
Result<std::vector<Words>> compiled(std::span<const Words> stages, const Request& request,
                                    Options optimizer) {
  auto modules = read_modules(stages, request);
  if (!modules) return modules.error();
  PipelineOptions options = request.state.with(std::move(optimizer));
  for (const std::string& path : request.before) options.stages.push_back({input_name(path)});
  if (const auto done = compile(*modules, options); !done) return done.error();
  return for_each_file<Words>(request.before, [&](std::size_t i) { return (*modules)[i].write(); });
}

Verdict compare(const Request& request, std::span<const Words> before, std::span<const Words> after,
                const std::string& images) {
  const auto firsts = reflect_all(request.before, before);
  if (!firsts) return device::verdict_of(firsts.error());
  const bool own = request.after.empty();
  const auto seconds = reflect_all(own ? request.before : request.after, after);
  if (!seconds && own) return {Outcome::Different, "optimised " + seconds.error().message};
  if (!seconds) return device::verdict_of(seconds.error());
  const auto preamble = find_preamble(request.before, request.after, *seconds);
  if (!preamble) return device::verdict_of(preamble.error());

  const auto work = [&](const device::Reporter& on_step) -> Verdict {
    // Lavapipe's threads cost more than they save on runs this small, and would let workgroups
    // whose stores collide on generated data finish in any order.
    if (std::getenv("LP_NUM_THREADS") == nullptr) platform::set_variable("LP_NUM_THREADS", "0");
    const auto opened = device::Device::open({.name = request.device});
    if (!opened) return {Outcome::Error, opened.error().message};
    const Options optimizer = request.optimizer.get();
    device::VerifyOptions options{
        .seed = request.seed,
        .runs = request.runs,
        .exact = optimizer.exact,
        .frozen = {optimizer.specializations, optimizer.freeze_specialization, optimizer.uniforms},
        .is_guarded = optimizer.guard_uniforms,
        .preamble = *preamble ? &**preamble : nullptr,
        .preamble_on_cpu = request.preamble_form == "cpu",
        .state = request.state.get() ? &*request.state.get() : nullptr,
        .on_step = on_step};
    if (!images.empty()) {
      options.on_pictures = [&](const auto& pictures) { write_images(images, pictures); };
    }
    Verdict verdict = device::verify(*opened, *firsts, *seconds, options);
    if (verdict.outcome == Outcome::Same) verdict.message += " on " + opened->name();
    if (!verdict.lowered_on_both_sides.empty()) {
      verdict.message += "; lowered on both sides: " + verdict.lowered_on_both_sides;
    }
    return verdict;
  };
  return device::run_isolated(work, std::chrono::seconds(std::min(request.timeout, kMaxTimeout)));
}

int report(const Verdict& verdict) {
  const std::string message = escape_controls(verdict.message);
  switch (verdict.outcome) {
    case Outcome::Error: return fail(verdict.message);
    case Outcome::Same: fmt::print("same: {}\n", message); break;
    case Outcome::Different: fmt::print("different: {}\n", message); break;
    case Outcome::Inconclusive: fmt::print("inconclusive: {}\n", message); break;
  }
  return static_cast<int>(verdict.outcome);
}

void report_culprit(const Request& request, std::span<const Words> before) {
  Options options = request.optimizer.get();
  // It optimises each stage alone.
  options.ignore_missing = true;
  const auto culprit = bisect(before, options, [&](std::span<const Words> after) {
    const auto lowered = compiled(after, request, {.level = Level::None, .exact = options.exact});
    return !lowered || compare(request, before, *lowered, "").outcome == Outcome::Different;
  });
  if (!culprit) return fmt::print("bisect: the difference did not happen again\n");
  const std::string file = escape_controls(input_name(request.before[culprit->module]));
  if (culprit->step == 0) return fmt::print("bisect: {} differs before any pass\n", file);
  fmt::print("bisect: {} first differs after {} (step {})\n", file, culprit->pass, culprit->step);
}

int run(const Request& request) {
  if (request.bisect && !request.after.empty()) {
    return fail("--bisect looks for one of Sinter's passes, so it cannot go with --against");
  }
  const auto before = load(request.before, request);
  if (!before) return fail(before.error().message);
  if (const auto found = check_uniforms(*before, request); !found)
    return report(device::verdict_of(found.error()));
  const auto after = request.after.empty() ? compiled(*before, request, request.optimizer.get())
                                           : load(request.after, request);
  if (!after) return report(device::verdict_of(after.error()));

  const Verdict verdict = compare(request, *before, *after, request.images);
  const int status = report(verdict);
  if (request.bisect && verdict.outcome == Outcome::Different) report_culprit(request, *before);
  return status;
}

Action declare(Arguments& arguments) {
  const auto request = std::make_shared<Request>();
  arguments.list("BEFORE", "", request->before, "A compute shader, or stages of one pipeline");
  arguments.list("--against", "AFTER", request->after,
                 "The same stages, changed; without it, BEFORE is optimised");
  arguments.number("--seed", request->seed, "Choose other data (default 1)");
  arguments.number("--runs", request->runs,
                   "Sets of ordinary data to try; others are in proportion (default 64)", 1);
  arguments.text("--device", "NAME", request->device, "Part of the Vulkan device's name");
  arguments.text("--images", "DIR/", request->images, "Write before, after and difference PNGs");
  arguments.text("--preamble-form", "FORM", request->preamble_form,
                 "How to run the NAME.preamble.spv beside AFTER (default compute)", kPreambleForms);
  arguments.flag("--bisect", request->bisect, "Name the first pass after which the results differ");
  arguments.number("--timeout", request->timeout,
                   "Seconds that the driver may take to compile and run once (default 60)", 1);
  request->optimizer.declare(arguments);
  request->state.declare(arguments);
  declare_input_options(arguments, request->glsl);
  return [request] { return run(*request); };
}

}  // namespace

Command verify_command() {
  return {"verify", "Run shaders before and after a change, and compare the results",
          "  sinter verify shader.frag --bisect\n"
          "  sinter verify a.vert.spv a.frag.spv --against b.vert.spv b.frag.spv --images diff/\n"
          "\nExit status: 0 same, 1 error, 2 different, 3 inconclusive.",
          declare};
}

}  // namespace sinter::cli
