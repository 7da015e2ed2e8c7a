// The time of each kind of compile, over the time that SPIRV-Tools takes to parse the same words.
#include <fmt/core.h>
#include <spirv-tools/libspirv.h>

#include <limits>
#include <map>
#include <memory>

#include "bench/shared.hpp"
#include "sinter/pipeline.hpp"

namespace sinter::bench {
namespace {

struct SpeedRequest {
  std::vector<std::string> folders;
  std::string only;
  std::uint32_t rounds = 5;
};

/// The shaders that one call of `compile` takes.
using Stages = std::vector<const Shader*>;

struct Mode {
  std::string_view name;
  PipelineOptions options;
  /// Whether it starts from modules that have been read and optimised.
  bool is_variant = false;
};

std::vector<Mode> list_modes() {
  const Options usual = {.prune_unused = true};
  const PreambleOptions preamble = {.set = 7};
  return {{"-O0", {.optimizer = {.level = Level::None}}},
          {"-O", {.optimizer = usual}},
          {"-Os", {.optimizer = {.level = Level::Size, .prune_unused = true}}},
          {"state", {.optimizer = usual, .state = alpha_over()}},
          {"preamble", {.optimizer = usual, .preamble = preamble}},
          {"link", {.optimizer = usual, .link = true, .layout = {.all = true}}},
          {"link+preamble", {.optimizer = usual, .link = true, .preamble = preamble}},
          {"variant", {.optimizer = {.freeze_specialization = true}}, true}};
}

std::vector<Stages> group_for(const Mode& mode, const std::vector<Shader>& shaders) {
  std::map<std::filesystem::path, Stages> groups;
  for (const Shader& shader : shaders) {
    const std::filesystem::path& path = shader.path;
    groups[mode.options.link ? path.parent_path() / path.stem().stem() : path].push_back(&shader);
  }
  std::vector<Stages> found;
  for (auto& [name, stages] : groups) {
    if (!mode.options.link || stages.size() > 1) found.push_back(std::move(stages));
  }
  return found;
}

class Job {
 public:
  Job(const Mode& mode, Stages stages) : mode_(&mode), stages_(std::move(stages)) {}

  /// Returns whether the mode suits these shaders.
  bool prepare() {
    for (const Shader* shader : mode_->is_variant ? stages_ : Stages()) {
      Result<Module> module = Module::read(test::as_bytes(shader->words));
      if (!module || !module->optimize()) return false;
      bases_.push_back(*std::move(module));
    }
    return run();
  }

  [[gnu::noinline]] bool run() const {
    std::vector<Module> modules;
    for (std::size_t i = 0; i < stages_.size(); ++i) {
      Result<Module> module =
          bases_.empty() ? Module::read(test::as_bytes(stages_[i]->words)) : bases_[i].copy();
      if (!module) return false;
      modules.push_back(*std::move(module));
    }
    Result<CompiledPipeline> compiled = compile(modules, mode_->options);
    if (!compiled || (compiled->preamble && !compiled->preamble->shader.write())) return false;
    return std::ranges::all_of(modules, [](Module& module) { return bool(module.write()); });
  }

  void parse(spv_context context) const {
    const auto ignore = [](void* /*data*/, const spv_parsed_instruction_t* /*instruction*/) {
      return SPV_SUCCESS;
    };
    for (const Shader* shader : stages_) {
      spvBinaryParse(context, nullptr, shader->words.data(), shader->words.size(), nullptr, ignore,
                     nullptr);
    }
  }

 private:
  const Mode* mode_;
  Stages stages_;
  std::vector<Module> bases_;
};

void time_mode(const Mode& mode, const std::vector<Shader>& shaders, std::uint32_t rounds) {
  std::vector<Job> jobs;
  for (Stages& stages : group_for(mode, shaders)) {
    if (!jobs.emplace_back(mode, std::move(stages)).prepare()) jobs.pop_back();
  }
  if (jobs.empty()) return;
  const std::unique_ptr<spv_context_t, void (*)(spv_context)> context(
      spvContextCreate(SPV_ENV_UNIVERSAL_1_6), spvContextDestroy);
  double ours = std::numeric_limits<double>::infinity();
  double parsing = ours;
  for (std::uint32_t round = 0; round < rounds; ++round) {
    ours = std::min(ours, cpu_seconds([&] { std::ranges::for_each(jobs, &Job::run); }));
    parsing = std::min(parsing, cpu_seconds([&] {
                         for (const Job& job : jobs) job.parse(context.get());
                       }));
  }
  fmt::print("{:<16}{:>10}{:>12.2f}{:>12.2f}{:>8.2f}\n", mode.name, jobs.size(), 1e3 * ours,
             1e3 * parsing, ours / parsing);
}

cli::Action declare_speed(cli::Arguments& arguments) {
  const auto request = std::make_shared<SpeedRequest>();
  arguments.list("DIR", "", request->folders, "Each is one set: the .spv files below it");
  arguments.number("--rounds", request->rounds, "Take the best of N rounds; by default 5", 1);
  arguments.text("--only", "ROW", request->only, "Time one row, as for a profiler");
  return [request] {
    for (const std::string& folder : request->folders) {
      const std::vector<Shader> shaders = load_shaders(folder);
      fmt::print("{}\n{:<16}{:>10}{:>12}{:>12}{:>8}\n", folder, "", "compiles", "Sinter ms",
                 "parsing ms", "ratio");
      for (const Mode& mode : list_modes()) {
        if (request->only.empty() || request->only == mode.name)
          time_mode(mode, shaders, request->rounds);
      }
    }
    return cli::kSuccess;
  };
}

}  // namespace

cli::Command speed_command() {
  return {
      "speed", "The time of each kind of compile, over that of spvBinaryParse",
      "  ./dev bench speed shaders/\n"
      "  valgrind --tool=callgrind --toggle-collect='*Job::run*' build/bench/sinter_bench speed "
      "--only=link --rounds 1 shaders/",
      declare_speed};
}

}  // namespace sinter::bench
