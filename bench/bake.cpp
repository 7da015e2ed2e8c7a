// What baking a pipeline's uniforms does to its machine code, and how long it takes.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <stdexcept>

#include "bench/pipelines.hpp"
#include "cli/stats/pipelines.hpp"
#include "json/uniforms.hpp"
#include "sinter/pipeline.hpp"
#include "stats/compile_pipelines.hpp"
#include "tests/support/files.hpp"

namespace sinter::bench {
namespace {

struct BakeRequest {
  std::string folder;
  std::vector<std::string> gpus;
  std::uint32_t every = 1;
  std::uint32_t rounds = 5;
  bool time_only = false;
  bool lists = false;
};

constexpr std::array kBakings = {"input", "--uniforms", "link --preamble", "--guard"};

struct Baking {
  std::string name;
  Stages input;
  std::vector<UniformValue> values;
  /// One for each of `kBakings`.
  std::vector<std::vector<device::Binary>> versions;
};

Baking load_baking(const std::string& folder, const std::string& name,
                   std::span<const std::string> files) {
  Baking baking = {name};
  for (const std::string& file : files) baking.input.push_back(test::read_words(file));
  const std::filesystem::path values = std::filesystem::path(folder) / (name + ".json");
  if (exists(values)) baking.values = or_throw(json::parse_uniforms(test::read_file(values)));
  return baking;
}

/// Stages that do not fit together are only hoisted from.
void make_versions(Baking& baking) {
  const auto add = [&](const PipelineOptions& options) -> Result<void> {
    std::vector<Module> modules = read_all(baking.input);
    if (const auto done = compile(modules, options); !done) return done.error();
    baking.versions.push_back(binaries_of(modules));
    return {};
  };
  baking.versions = {binaries_of(baking.input)};
  const Options baked = {.uniforms = baking.values};
  const PreambleOptions place = place_preamble(baking.versions.front());
  or_throw(add({.optimizer = baked}));
  if (!add({.optimizer = baked, .link = true, .preamble = place}))
    or_throw(add({.optimizer = baked, .preamble = place}));
  or_throw(add({.optimizer = {.uniforms = baking.values, .guard_uniforms = true}}));
}

void print_machine_code(std::span<const Baking> bakings, const std::string& gpu, bool lists) {
  std::vector<device::Versions> jobs;
  for (const Baking& baking : bakings)
    jobs.emplace_back(baking.versions.begin(), baking.versions.end());
  const device::CompiledPipelines compiled =
      or_throw(device::compile_pipelines({.gpu = gpu}, jobs));
  std::vector<Measured> all;
  std::vector<Measured> with_values;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const auto& code = compiled.pipelines[i];
    if (!code) {
      fmt::print("left out: {}: {}\n", bakings[i].name, code.error().message);
      continue;
    }
    all.push_back(sum_up(bakings[i].name, *code));
    if (!bakings[i].values.empty()) with_values.push_back(all.back());
  }
  fmt::print("{} pipelines, {} with values, on {}\n{:<36}", all.size(), with_values.size(),
             compiled.device, "Geometric means");
  for (const char* label : std::span(kBakings).subspan(1)) fmt::print("{:>17}", label);
  const auto row = [](std::string_view label, std::span<const Measured> pipelines,
                      const char* figure) {
    fmt::print("\n{:<36}", label);
    for (std::size_t version = 1; version < kBakings.size(); ++version) {
      device::Change change(figure);
      for (const Measured& one : pipelines) change.add(one.fragment[0], one.fragment[version]);
      fmt::print("{:>+16.1f}%", 100 * (change.geometric_mean() - 1));
    }
  };
  row("Fragment instructions", all, "Instructions");
  row("  of those with values", with_values, "Instructions");
  row("Fragment inverse throughput", all, "Inverse Throughput");
  row("Fragment VGPRs", all, "VGPRs");
  for (const Measured& one : with_values) {
    if (lists || one.is_hurt(1) || one.gains_memory(1)) row(one.name, {&one, 1}, "Instructions");
  }
  fmt::print("\n\n");
}

/// Of each stage that the values change.
void print_variant_times(std::span<const Baking> bakings, std::uint32_t rounds) {
  const auto best = [&](const auto& work) {
    double seconds = std::numeric_limits<double>::infinity();
    for (std::uint32_t i = 0; i < rounds; ++i) seconds = std::min(seconds, cpu_seconds(work));
    return seconds;
  };
  std::vector<double> firsts;
  std::vector<double> variants;
  std::vector<double> ratios;
  for (const Baking& baking : bakings) {
    std::vector<Module> modules = read_all(baking.input);
    const Options options = {.ignore_missing = true,
                             .uniforms = or_throw(locate_uniforms(modules, baking.values))};
    for (std::size_t i = 0; i < modules.size() && !baking.values.empty(); ++i) {
      or_throw(modules[i].optimize());
      const auto make_variant = [&](const Options& given) {
        Module variant = or_throw(modules[i].copy());
        or_throw(variant.optimize(given));
        return or_throw(variant.write());
      };
      if (make_variant(options) == make_variant({})) continue;
      firsts.push_back(best([&] { or_throw(optimize(test::as_bytes(baking.input[i]))); }));
      variants.push_back(best([&] { make_variant(options); }));
      ratios.push_back(variants.back() / firsts.back());
    }
  }
  if (ratios.empty()) throw std::runtime_error("the values change no shader");
  const auto print = [](const char* label, std::vector<double>& figures, double scale) {
    std::ranges::sort(figures);
    double logs = 0;
    double total = 0;
    for (const double figure : figures) {
      logs += std::log(figure);
      total += figure;
    }
    const auto count = static_cast<double>(figures.size());
    fmt::print("{:<22}{:>10.3f}{:>10.3f}{:>10.3f}{:>10.3f}\n", label,
               scale * figures[figures.size() / 2], scale * std::exp(logs / count),
               scale * total / count, scale * figures.back());
  };
  fmt::print("{:<22}{:>10}{:>10}{:>10}{:>10}\n", fmt::format("{} shaders", ratios.size()), "median",
             "geomean", "mean", "most");
  print("First compile, ms", firsts, 1e3);
  print("Variant, ms", variants, 1e3);
  print("Variant over first", ratios, 1);
}

int run_bakings(const BakeRequest& request) {
  std::vector<Baking> bakings;
  std::uint32_t index = 0;
  const cli::PipelineFiles found = or_throw(cli::find_pipelines(request.folder));
  for (const auto& [name, files] : found.pipelines) {
    if (index++ % request.every != 0) continue;
    try {
      Baking baking = load_baking(request.folder, name, files);
      if (!request.time_only) make_versions(baking);
      bakings.push_back(std::move(baking));
    } catch (const std::runtime_error& error) {
      fmt::print("left out: {}: {}\n", name, error.what());
    }
  }
  for (const std::string& gpu : request.gpus) {
    if (!request.time_only) print_machine_code(bakings, gpu, request.lists);
  }
  print_variant_times(bakings, request.rounds);
  return cli::kSuccess;
}

cli::Action declare_bake(cli::Arguments& arguments) {
  const auto request = std::make_shared<BakeRequest>();
  arguments.required_text("DIR", "", request->folder,
                          "Stages such as NAME.frag.spv, with their values in NAME.json");
  arguments.repeated("--gpu", "FAMILY", request->gpus, "By default, navi21 and vega10");
  arguments.number("--every", request->every, "Take every Nth pipeline", 1);
  arguments.number("--rounds", request->rounds, "Take the best time of N; by default 5", 1);
  arguments.flag("--time-only", request->time_only, "Leave out machine code");
  arguments.flag("--list", request->lists,
                 "Give the instructions of each pipeline, and not just of those that are hurt");
  return [request] {
    if (request->gpus.empty()) request->gpus = {"navi21", "vega10"};
    return run_bakings(*request);
  };
}

}  // namespace

cli::Command bake_command() {
  return {"bake", "AMD machine code with uniforms baked in, and the time to make such a variant",
          "  ./dev bench bake shaders/", declare_bake};
}

}  // namespace sinter::bench
