#include "cli/optimizer_options.hpp"

#include <array>
#include <optional>

#include "cli/errors.hpp"
#include "cli/input.hpp"
#include "cli/numbers.hpp"
#include "common/forms.hpp"
#include "json/files.hpp"

namespace sinter::cli {
namespace {

constexpr std::array<std::string_view, 2> kDiscards = {"demote", "terminate"};

std::string add_specialization(std::string_view text, std::vector<Specialization>& all) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos) {
    return std::string(text) + " is not ID=VALUE or NAME=VALUE";
  }
  const auto value = parse_glsl_number(text.substr(equals + 1));
  if (!value) return "the value in " + std::string(text) + " is not a number, true or false";
  const std::string_view constant = text.substr(0, equals);
  Specialization& added = all.emplace_back();
  added.value = *value;
  if (const auto id = parse_number<std::uint32_t>(constant)) {
    added.constant = *id;
  } else {
    added.constant = std::string(constant);
  }
  return {};
}

}  // namespace

void declare_specializations(Arguments& arguments, std::vector<Specialization>& values,
                             const char* help) {
  arguments.each(
      "--spec", "ID=VALUE",
      [&values](const std::string& text) { return add_specialization(text, values); }, help);
}

void OptimizerOptions::declare(Arguments& arguments) {
  arguments.level(level_, "Optimise for speed (the default); -Os for size, -O0 not at all");
  arguments.flag("--strip-debug", options_.strip_debug,
                 "Drop names, source text, lines and debug records");
  arguments.flag("--prune-unused", options_.prune_unused,
                 "Drop unused bindings, specialisation constants and inputs");
  arguments.flag("--exact", options_.exact, "Allow no change to any float result");
  arguments.text("--discard", "MEANING", discard_, "Say what OpKill means", kDiscards);
  const auto avoid = [this](const std::string& list) {
    const Result<std::uint64_t> forms = parse_forms(list);
    if (forms) options_.avoid |= *forms;
    return forms ? std::string() : forms.error().message;
  };
  arguments.each("--avoid", "FORM,...", avoid,
                 "Write no default-switch, undef, struct-phi or mixed-sign");
  declare_specializations(arguments, options_.specializations,
                          "Freeze a specialisation constant, by its id or name");
  arguments.flag("--freeze-spec", options_.freeze_specialization,
                 "Freeze the other specialisation constants at their defaults");
  uniforms_.declare(arguments);
  arguments.flag("--ignore-missing", options_.ignore_missing,
                 "Pass over a value for a constant or a uniform that the module lacks");
  arguments.repeated("--disable", "PASS", options_.disabled_passes, "Skip a pass", pass_names());
  arguments.flag("--verify-each", options_.verify_each, "Check the IR after every pass");
}

Options OptimizerOptions::get() const {
  Options options = options_;
  options.level = level_ == "0" ? Level::None : level_ == "s" ? Level::Size : Level::Speed;
  options.uniforms = uniforms_.values();
  options.guard_uniforms = uniforms_.guard;
  if (!discard_.empty())
    options.discard = discard_ == "demote" ? Discard::Demote : Discard::Terminate;
  return options;
}

void StateOption::declare(Arguments& arguments) {
  const auto load = [this](const std::string& path) -> std::string {
    if (state_) return "it is given twice";
    path_ = path;
    const Result<std::string> text = read_file(path);
    Result<PipelineState> state = text ? json::parse_state(*text) : text.error();
    if (!state) return in_file(path_, state.error()).message;
    state_ = *std::move(state);
    return {};
  };
  arguments.each("--state", "FILE", load,
                 "Compile this fixed-function state, in JSON, into the shaders");
}

PipelineOptions StateOption::with(Options optimizer) const {
  return {.optimizer = std::move(optimizer), .state = state_, .state_label = input_name(path_)};
}

PipelineOptions SharedOptions::pipeline() const {
  PipelineOptions options = state.with(optimizer.get());
  options.preamble = preamble.get();
  return options;
}

std::vector<std::string> SharedOptions::files() const {
  std::vector<std::string> paths = optimizer.uniforms().files;
  paths.push_back(state.path());
  return paths;
}

void SharedOptions::declare(Arguments& arguments) {
  preamble.declare(arguments);
  optimizer.declare(arguments);
  state.declare(arguments);
  output.declare(arguments);
  arguments.flag("--strict", strict,
                 "Fail on a module that Sinter cannot handle, rather than copy it");
  arguments.flag("--stats", stats, "Print each module's size before and after");
  arguments.number("-j", threads, "Work on N files at once; by default, one per core", 1);
  declare_input_options(arguments, glsl);
  arguments.repeated("--print-after", "PASS", print_after,
                     "Print the IR each time that a pass has run", pass_names());
  arguments.flag("--time-passes", time_passes, "Print the time spent in each pass");
  arguments.flag("--count-rules", count_rules, "Print how often each rewrite rule fired");
}

}  // namespace sinter::cli
