// Speed and output size on folders of shaders, beside the SPIRV-Tools optimiser.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <numeric>
#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

#include "bench/shared.hpp"
#include "sinter/pipeline.hpp"
#include "stats/size.hpp"

namespace sinter::bench {
namespace {

struct SetsRequest {
  std::vector<std::string> folders;
  std::uint32_t rounds = 3;
  std::uint32_t behind = 0;
  bool alone = false;
  bool robust = false;
};

/// Gives no words on failure.
using Optimizer = Words (*)(const Words&, Level, bool is_robust);

Words run_sinter(const Words& input, Level level, bool is_robust) {
  const Options options = {.level = level, .prune_unused = true};
  Result<Module> module = Module::read(test::as_bytes(input));
  if (!module) return {};
  if (is_robust ? !compile({&*module, 1},
                           {.optimizer = options, .state = {{.robust_buffer_access = true}}})
                : !module->optimize(options)) {
    return {};
  }
  Result<Words> output = module->write();
  return output ? *std::move(output) : Words{};
}

/// One optimiser's work at one level on a whole set.
struct Run {
  const char* name;
  Optimizer optimizer;
  Level level;
  bool is_robust = false;
  std::vector<Words> outputs;
  double best_seconds = std::numeric_limits<double>::infinity();

  void round(const std::vector<Shader>& shaders) {
    outputs.assign(shaders.size(), {});
    best_seconds = std::min(best_seconds, cpu_seconds([&] {
                              for (std::size_t i = 0; i < shaders.size(); ++i)
                                outputs[i] = optimizer(shaders[i].words, level, is_robust);
                            }));
  }

  Size size() const {
    Size total;
    for (const Words& output : outputs) total += measure(output);
    return total;
  }
};

/// Makes a first round of each run. A shader that any of them fails on is left out of all, and the
/// round is then made again, so that every time and size is of the same shaders.
void first_round(std::vector<Shader>& shaders, std::span<Run> runs) {
  std::vector<Shader> kept;
  for (Run& run : runs) run.round(shaders);
  for (std::size_t i = 0; i < shaders.size(); ++i) {
    const auto failed = std::find_if(runs.begin(), runs.end(),
                                     [&](const Run& run) { return run.outputs[i].empty(); });
    if (failed == runs.end()) {
      kept.push_back(shaders[i]);
    } else {
      fmt::print("left out, as {} fails: {}\n", failed->name, shaders[i].path.string());
    }
  }
  if (kept.empty()) throw std::runtime_error("no shader is left to measure");
  if (kept.size() == shaders.size()) return;
  shaders = std::move(kept);
  for (Run& run : runs) {
    run.best_seconds = std::numeric_limits<double>::infinity();
    run.round(shaders);
  }
}

double megabytes(const std::vector<Shader>& shaders) {
  std::size_t words = 0;
  for (const Shader& shader : shaders) words += shader.words.size();
  return 4e-6 * static_cast<double>(words);
}

void print_counts(const std::string& label, std::size_t input, std::size_t ours,
                  std::size_t theirs) {
  fmt::print("{:<22}{:>12}{:>12}{:>12}{:>10.3f}\n", label, input, ours, theirs,
             ratio(ours, theirs));
}

void print_sizes(const std::string& flag, Size input, Size ours, Size theirs) {
  print_counts("instructions, " + flag, input.instructions, ours.instructions, theirs.instructions);
  print_counts("stripped bytes, " + flag, input.bytes, ours.bytes, theirs.bytes);
}

void print_second_run(const Run& run) {
  Size again;
  for (const Words& output : run.outputs) {
    const Words second = run.optimizer(output, run.level, false);
    if (second.empty()) throw std::runtime_error("Sinter fails on its own output");
    again += measure(second);
  }
  fmt::print("A second -O removes {:.2f}% of the instructions and {:.2f}% of the bytes.\n",
             100 - 100 * ratio(again.instructions, run.size().instructions),
             100 - 100 * ratio(again.bytes, run.size().bytes));
}

void print_behind(const std::vector<Shader>& shaders, const Run& ours, const Run& theirs,
                  std::size_t count) {
  struct Row {
    std::size_t ours;
    std::size_t theirs;
    const Shader* shader;
  };
  std::vector<Row> rows;
  for (std::size_t i = 0; i < shaders.size(); ++i) {
    const Row row{measure(ours.outputs[i]).instructions, measure(theirs.outputs[i]).instructions,
                  &shaders[i]};
    if (row.ours > row.theirs) rows.push_back(row);
  }
  std::stable_sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) {
    return a.ours - a.theirs > b.ours - b.theirs;
  });
  fmt::print("At -O, Sinter leaves more instructions in {} shaders.\n", rows.size());
  rows.resize(std::min(count, rows.size()));
  for (const Row& row : rows) {
    fmt::print("{:>8} against {:<8}{}\n", row.ours, row.theirs, row.shader->path.string());
  }
}

bool is_valid_kernel(const Words& words) {
  constexpr std::array<std::uint32_t, 2> kCapabilityKernel = {2 << 16 | 17, 6};
  return !std::ranges::search(words, kCapabilityKernel).empty() &&
         test::validation_error(words, "spv1.6").empty();
}

void compare(const std::string& folder, const SetsRequest& request) {
  std::vector<Shader> shaders = load_shaders(folder);
  const std::size_t invalid = std::erase_if(shaders, [](const Shader& shader) {
    return !valid_env(shader.words) && !is_valid_kernel(shader.words);
  });
  std::array runs = {
      Run{"Sinter -O", run_sinter, Level::Speed}, Run{"spirv-opt -O", run_peer, Level::Speed},
      Run{"Sinter -Os", run_sinter, Level::Size}, Run{"spirv-opt -Os", run_peer, Level::Size}};
  auto& [ours, theirs, ours_small, theirs_small] = runs;
  for (Run& run : runs) run.is_robust = request.robust;
  first_round(shaders, runs);
  for (std::uint32_t round = 1; round < request.rounds; ++round) {
    ours.round(shaders);
    theirs.round(shaders);
  }

  Size input;
  for (const Shader& shader : shaders) input += measure(shader.words);
  const double size = megabytes(shaders);
  fmt::print("{}: {} shaders, {:.2f} MB; {} invalid left out; SPIRV-Tools {}\n", folder,
             shaders.size(), size, invalid, spvSoftwareVersionString());
  fmt::print("{:<22}{:>12}{:>12}{:>12}{:>10}\n", "", "input", "Sinter", "spirv-opt", "ratio");
  fmt::print("{:<34}{:>12.2f}{:>12.2f}{:>10.1f}\n", "MB/s, -O", size / ours.best_seconds,
             size / theirs.best_seconds, theirs.best_seconds / ours.best_seconds);
  print_sizes("-O", input, ours.size(), theirs.size());
  print_sizes("-Os", input, ours_small.size(), theirs_small.size());
  print_second_run(ours);
  print_behind(shaders, ours, theirs, request.behind);
  fmt::print("\n");
}

void run_alone(const std::string& folder, const SetsRequest& request) {
  std::vector<Shader> shaders = load_shaders(folder);
  Run run{"Sinter -O", run_sinter, Level::Speed, request.robust};
  first_round(shaders, {&run, 1});
  for (std::uint32_t round = 1; round < request.rounds; ++round) run.round(shaders);
  fmt::print("{}: {} shaders, {:.2f} MB/s, {} instructions, {} stripped bytes\n", folder,
             shaders.size(), megabytes(shaders) / run.best_seconds, run.size().instructions,
             run.size().bytes);
}

cli::Action declare_sets(cli::Arguments& arguments) {
  const auto request = std::make_shared<SetsRequest>();
  arguments.list("DIR", "", request->folders, "Each is one set: the .spv files below it");
  arguments.number("--rounds", request->rounds, "Take the best of N rounds; by default 3", 1);
  arguments.number("--behind", request->behind, "List the N shaders where Sinter is most behind");
  arguments.flag("--robust", request->robust, "Both also clamp every index");
  arguments.flag("--alone", request->alone,
                 "Run only Sinter's -O, with no validator, to profile it");
  return [request] {
    for (const std::string& folder : request->folders) {
      (request->alone ? run_alone : compare)(folder, *request);
    }
    return cli::kSuccess;
  };
}

}  // namespace

cli::Command sets_command() {
  return {"sets", "Speed and output size beside spirv-opt",
          "  ./dev bench --behind 10 shaders/\n"
          "  valgrind --tool=callgrind build/bench/sinter_bench sets --alone --rounds 1 shaders/",
          declare_sets};
}

}  // namespace sinter::bench
