// sinter stats
#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "cli/input.hpp"
#include "cli/optimizer_options.hpp"
#include "cli/stats/baking.hpp"
#include "cli/stats/pipelines.hpp"
#include "cli/stats/report.hpp"
#include "cli/verify/preamble.hpp"
#include "stats/compile_pipelines.hpp"
#include "stats/timing.hpp"

namespace sinter::cli {
namespace {

struct Request {
  std::vector<std::string> paths;
  device::Target target;
  UniformOptions uniforms;
  bool ignore_missing = false;
  /// AFTER is to be made by baking BEFORE.
  bool bakes = false;
  bool time = false;
  bool json = false;
  InputOptions glsl;

  bool asks_driver() const { return time || !target.gpu.empty() || !target.device.empty(); }
};

/// A pipeline on every side, or a preamble on one.
struct Subject {
  std::string name;
  std::optional<std::size_t> preamble_side;
  std::vector<std::vector<std::string>> files;

  std::vector<std::vector<device::Binary>> binaries;
  std::vector<Measured> sides;
  /// AFTER's, for timing.
  std::optional<device::Binary> preamble;
  std::vector<device::Timing> timings;
  /// Why it is left out, if it is.
  std::string problem;
};

Result<std::vector<Subject>> find_subjects(std::span<const std::string> paths) {
  const bool all_files = std::ranges::none_of(paths, [](const std::string& path) {
    std::error_code unknown;
    return std::filesystem::is_directory(path, unknown);
  });
  std::vector<Subject> subjects;
  std::map<std::string, std::vector<std::vector<std::string>>> pipelines;
  for (std::size_t side = 0; side < paths.size(); ++side) {
    const auto found = find_pipelines(paths[side]);
    if (!found) return Error{found.error().kind, paths[side] + ": " + found.error().message};
    for (const auto& [name, files] : found->pipelines) {
      // Two shaders are compared whatever their names.
      auto& sides = all_files && !pipelines.empty() ? pipelines.begin()->second : pipelines[name];
      sides.resize(paths.size());
      sides[side] = files;
    }
    for (const auto& [name, files] : found->preambles) subjects.push_back({name, side, {files}});
  }
  for (auto& [name, sides] : pipelines) subjects.push_back({name, {}, std::move(sides)});
  return subjects;
}

Result<void> add_binary(Subject& subject, device::Binary binary) {
  const auto figures = device::spirv_figures(binary);
  if (!figures) return figures.error();
  subject.sides.back().figures += *figures;
  subject.binaries.back().push_back(std::move(binary));
  return {};
}

Result<void> add_module(Subject& subject, const std::string& path, const InputOptions& options) {
  const auto words = load_spirv(path, options);
  if (!words) return words.error();
  auto binary = device::binary_of(*words);
  return binary ? add_binary(subject, *std::move(binary)) : binary.error();
}

/// Returns what is wrong, or nothing.
std::string load(Subject& subject, const InputOptions& options) {
  for (const auto& files : subject.files) {
    subject.sides.emplace_back();
    subject.binaries.emplace_back();
    for (const std::string& path : files) {
      const auto added = add_module(subject, path, options);
      if (!added) return in_file(path, added.error()).message;
    }
  }
  if (subject.files.front().empty()) return "it is only in AFTER";
  if (subject.files.back().empty()) return "it is only in BEFORE";
  const bool alike = std::ranges::is_permutation(device::stages_of(subject.binaries.front()),
                                                 device::stages_of(subject.binaries.back()), {},
                                                 &device::Stage::model, &device::Stage::model);
  return alike ? "" : "the stages differ";
}

/// A pipeline may lack a constant, as in Vulkan. But some module of BEFORE must have it, and its
/// value must fit each that does.
Result<void> check_constant(const Specialization& given, std::span<const Subject> subjects) {
  bool found = false;
  for (const Subject& subject : subjects) {
    for (const device::Binary& binary : subject.binaries.front()) {
      if (device::declared_by(binary, {{given}}).empty()) continue;
      found = true;
      const auto fitted = optimize(std::as_bytes(std::span(binary.spirv)),
                                   {.level = Level::None, .specializations = {given}});
      if (!fitted) return in_file(subject.name, fitted.error());
    }
  }
  if (found) return {};
  const auto* id = std::get_if<std::uint32_t>(&given.constant);
  return Error{ErrorKind::InvalidInput,
               "no shader has the specialisation constant " +
                   (id != nullptr ? std::to_string(*id) : std::get<std::string>(given.constant))};
}

/// Returns the device's name.
Result<std::string> compile(std::span<Subject> subjects, const device::Target& target) {
  std::vector<Subject*> loaded;
  std::vector<device::Versions> pipelines;
  for (Subject& subject : subjects) {
    if (!subject.problem.empty()) continue;
    loaded.push_back(&subject);
    pipelines.emplace_back(subject.binaries.begin(), subject.binaries.end());
  }
  auto compiled = device::compile_pipelines(target, pipelines);
  if (!compiled) return compiled.error();
  for (std::size_t i = 0; i < loaded.size(); ++i) {
    auto& versions = compiled->pipelines[i];
    if (!versions) {
      loaded[i]->problem = versions.error().message;
      continue;
    }
    for (std::size_t side = 0; side < versions->size(); ++side) {
      Measured& measured = loaded[i]->sides[side];
      measured.code = std::move((*versions)[side]);
      for (const auto& executable : measured.code) measured.figures += executable.figures;
    }
  }
  return compiled->device;
}

/// Returns what is wrong, or nothing.
std::string load_preamble(Subject& subject) {
  for (const device::Binary& stage : subject.binaries.front()) {
    if (std::ranges::count(stage.reflection.duties, reflection::Duty::Topic::PreambleBlock,
                           &reflection::Duty::topic) != 0) {
      return "only AFTER can be timed with a preamble";
    }
  }
  auto found = find_preamble(subject.files.front(), subject.files.back(), subject.binaries.back());
  if (!found) return found.error().message;
  subject.preamble = *std::move(found);
  return "";
}

/// Returns the device's name.
Result<std::string> run_timed(std::span<Subject> subjects, const device::Target& target) {
  std::vector<Subject*> loaded;
  std::vector<device::Contest> contests;
  for (Subject& subject : subjects) {
    if (subject.preamble_side) continue;
    if (subject.problem.empty()) subject.problem = load_preamble(subject);
    if (!subject.problem.empty()) continue;
    loaded.push_back(&subject);
    contests.push_back({subject.binaries.front(), subject.binaries.back(),
                        subject.preamble ? &*subject.preamble : nullptr});
  }
  const auto timed = device::time_pipelines(target, contests);
  if (!timed) return timed.error();
  for (std::size_t i = 0; i < loaded.size(); ++i) {
    if (const auto& timings = timed->pipelines[i]) {
      loaded[i]->timings = *timings;
    } else {
      loaded[i]->problem = timings.error().message;
    }
  }
  return timed->device;
}

/// Returns what is wrong, or nothing.
std::string bake_after(Subject& subject, const Options& options) {
  auto baked = with_uniforms_baked(subject.binaries.front(), options);
  if (!baked) return baked.error().message;
  subject.sides.back() = {};
  subject.binaries.back().clear();
  for (device::Binary& binary : *baked) {
    if (const auto added = add_binary(subject, std::move(binary)); !added)
      return added.error().message;
  }
  return "";
}

Result<void> apply_uniforms(const Request& request, std::span<Subject> subjects) {
  const Options options = {.ignore_missing = request.ignore_missing,
                           .uniforms = request.target.constants.uniforms,
                           .guard_uniforms = request.uniforms.guard};
  std::vector<Binaries> pipelines;
  for (const Subject& subject : subjects) {
    if (subject.problem.empty()) pipelines.emplace_back(subject.binaries.front());
  }
  if (options.uniforms.empty() || pipelines.empty()) return {};
  if (auto checked = check_uniforms(pipelines, options); !checked) return checked;
  for (Subject& subject : subjects) {
    if (request.bakes && subject.problem.empty() && !subject.preamble_side)
      subject.problem = bake_after(subject, options);
  }
  return {};
}

Result<Report> make_report(const Request& request) {
  auto subjects = find_subjects(request.paths);
  if (!subjects) return subjects.error();
  for (Subject& subject : *subjects) subject.problem = load(subject, request.glsl);
  for (const Specialization& given : request.target.constants.values) {
    if (const auto checked = check_constant(given, *subjects); !checked) return checked.error();
  }
  if (const auto applied = apply_uniforms(request, *subjects); !applied) return applied.error();
  Report report;
  if (request.asks_driver()) {
    auto device = (request.time ? run_timed : compile)(*subjects, request.target);
    if (!device) return device.error();
    report.device = *std::move(device);
  }
  report.preambles.resize(request.paths.size());
  for (Subject& subject : *subjects) {
    if (!subject.problem.empty()) {
      report.left_out.push_back(
          {subject.name + (subject.preamble_side ? ".preamble" : ""), subject.problem});
    } else if (subject.preamble_side) {
      report.preambles[*subject.preamble_side].push_back({subject.name, subject.sides.front()});
    } else {
      report.pipelines.push_back(
          {subject.name, std::move(subject.sides), std::move(subject.timings)});
    }
  }
  return report;
}

int run(Request request) {
  if (const auto flags = request.uniforms.check(); !flags) return fail(flags.error().message);
  request.target.constants.uniforms = request.uniforms.values();
  const bool has_values = !request.uniforms.given.empty() || !request.uniforms.files.empty();
  request.bakes = has_values && request.paths.size() == 1;
  if (request.bakes) request.paths.push_back(request.paths.front());
  if (has_values && !request.bakes && !request.time)
    warn("AFTER is measured as it is: with two paths, uniforms are only data for --time");
  if (request.paths.size() > 2) return fail("give one or two paths; a folder holds many shaders");
  if (!request.target.gpu.empty() && !request.target.device.empty()) {
    return fail("--gpu and --device cannot go together");
  }
  if (request.time && request.paths.size() != 2) return fail("--time needs BEFORE and AFTER");
  if (request.time && !request.target.gpu.empty()) {
    return fail("--time needs a real device, which --device names; --gpu only compiles");
  }
  if (!request.target.constants.values.empty() && !request.asks_driver()) {
    return fail("--spec changes only machine code, so it needs --gpu or --device, or --time");
  }
  const Result<Report> report = make_report(request);
  if (!report) return fail(report.error().message);
  const bool is_empty = report->pipelines.empty() && report->preambles.front().empty() &&
                        report->preambles.back().empty();
  for (const auto& [name, reason] : report->left_out) {
    print_to_stderr(is_empty ? error_line(name, reason)
                             : warning_line(name, "left out: " + reason));
  }
  if (is_empty) return kFailure;
  return print_result(request.json ? to_json(*report) : to_table(*report));
}

Action declare(Arguments& arguments) {
  const auto request = std::make_shared<Request>();
  arguments.list("PATH", "", request->paths,
                 "BEFORE, and perhaps AFTER: each a shader or a folder");
  arguments.text("--gpu", "FAMILY", request->target.gpu,
                 "Measure machine code for an AMD family such as navi21; needs RADV, but no GPU");
  arguments.text("--device", "NAME", request->target.device,
                 "Measure machine code, or time, on the Vulkan device with this in its name");
  arguments.flag("--time", request->time,
                 "Run both sides on generated data, and compare their times");
  declare_specializations(arguments, request->target.constants.values,
                          "Have the driver compile with this specialisation constant");
  request->uniforms.declare(arguments);
  arguments.flag("--ignore-missing", request->ignore_missing,
                 "Pass over a value for a uniform that no shader has");
  arguments.flag("--json", request->json, "Print every pipeline's figures as JSON");
  declare_input_options(arguments, request->glsl);
  return [request] { return run(*request); };
}

}  // namespace

Command stats_command() {
  return {"stats", "Measure SPIR-V and a driver's machine code, before and after a change",
          "  sinter stats shader.frag --gpu navi21\n"
          "  sinter stats shaders/ optimised/ --gpu navi21 --json\n"
          "  sinter stats shaders/ optimised/ --time",
          declare};
}

}  // namespace sinter::cli
