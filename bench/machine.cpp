// The machine code that RADV makes of a set's pipelines: as they are, and after each optimiser.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <stdexcept>

#include "bench/pipelines.hpp"
#include "cli/stats/pipelines.hpp"
#include "sinter/preamble.hpp"
#include "stats/compile_pipelines.hpp"
#include "tests/support/files.hpp"

namespace sinter::bench {
namespace {

struct MachineRequest {
  std::vector<std::string> folders;
  std::vector<std::string> gpus;
  std::vector<std::string> skipped;
  bool opt_only = false;
};

Stages by_peer(Stages stages) {
  for (Words& words : stages) {
    words = run_peer(words, Level::Speed);
    if (words.empty()) throw std::runtime_error("spirv-opt failed");
  }
  return stages;
}

Stages by_opt(Stages stages) {
  for (Words& words : stages) words = or_throw(optimize(test::as_bytes(words)));
  return stages;
}

constexpr std::array kTools = {"input", "spirv-opt -O", "sinter opt", "sinter link", "--preamble"};

struct Pipeline {
  std::string name;
  /// One for each of `kTools`, or for the first three.
  std::vector<std::vector<device::Binary>> versions;
  /// Of the last version, if it has one.
  std::vector<device::Binary> preamble;
};

/// A lone stage, or stages that do not fit together, are optimised in place of being linked.
Pipeline make_pipeline(const std::string& name, std::span<const std::string> files, bool opt_only) {
  Stages input;
  for (const std::string& file : files) {
    if (!valid_env(input.emplace_back(test::read_words(file)))) {
      throw std::runtime_error("it is not valid");
    }
  }
  const Stages optimized = by_opt(input);
  Pipeline pipeline{name,
                    {binaries_of(input), binaries_of(by_peer(input)), binaries_of(optimized)}};
  if (opt_only) return pipeline;
  const PreambleOptions place = place_preamble(pipeline.versions.front());

  std::vector<Module> modules = read_all(input);
  const auto linked = link(modules);
  if (!linked && linked.error().kind == ErrorKind::Internal) or_throw(linked);
  pipeline.versions.push_back(linked ? binaries_of(modules) : binaries_of(optimized));

  modules = read_all(linked ? input : optimized);
  std::optional<Preamble> preamble = linked ? or_throw(link(modules, {}, place)).preamble
                                            : or_throw(hoist_preamble(modules, place));
  pipeline.versions.push_back(binaries_of(modules));
  if (preamble) pipeline.preamble = binaries_of(std::span(&preamble->shader, 1));
  return pipeline;
}

std::string percent(double ratio) { return fmt::format("{:+.2f}%", 100 * (ratio - 1)); }

void print_table(std::span<const Measured> pipelines) {
  const std::size_t tools = pipelines.front().whole.size();
  const auto row = [&](std::string_view label, const auto& cell) {
    fmt::print("{:<32}", label);
    for (std::size_t tool = 0; tool < tools; ++tool) fmt::print("{:>16}", cell(tool));
    fmt::print("\n");
  };
  const auto change = [&](std::string_view figure, std::size_t tool, auto part) {
    device::Change total{std::string(figure)};
    for (const Measured& pipeline : pipelines)
      total.add((pipeline.*part)[0], (pipeline.*part)[tool]);
    return total;
  };
  const auto mean_row = [&](std::string_view label, std::string_view figure, auto part) {
    row(label, [&](auto tool) { return percent(change(figure, tool, part).geometric_mean()); });
  };
  const auto count_row = [&](std::string_view label, auto holds) {
    row(label, [&](auto tool) {
      return std::ranges::count_if(pipelines, [&](const Measured& p) { return (p.*holds)(tool); });
    });
  };
  const auto whole = [&](auto tool) { return change(kInstructions, tool, &Measured::whole); };

  row("", [](auto tool) { return kTools[tool]; });
  count_row("Gain scratch or spilled VGPRs", &Measured::gains_memory);
  for (const std::string_view figure : {kThroughput, kLatency}) {
    mean_row(fmt::format("{}, geomean", figure), figure, &Measured::whole);
  }
  count_row("  either hurt by more than 3%", &Measured::is_hurt);
  mean_row("VGPRs, geomean", "VGPRs", &Measured::whole);
  row(kInstructions, [&](auto tool) { return whole(tool).after; });
  row("  total", [&](auto tool) { return percent(whole(tool).after / whole(tool).before); });
  mean_row("  geometric mean", kInstructions, &Measured::whole);
  mean_row("  fragment stages alone", kInstructions, &Measured::fragment);
  row("  helped", [&](auto tool) { return whole(tool).helped; });
  row("  hurt", [&](auto tool) { return whole(tool).hurt; });
  for (const char* figure : {"Code size", "Scratch size", "Spilled SGPRs", "Spilled VGPRs"}) {
    row(figure, [&](auto tool) { return change(figure, tool, &Measured::whole).after; });
  }
}

void print_harm(std::span<const Measured> pipelines) {
  for (std::size_t tool = 1; tool < pipelines.front().whole.size(); ++tool) {
    for (const Measured& pipeline : pipelines) {
      if (!pipeline.is_hurt(tool) && !pipeline.gains_memory(tool)) continue;
      const auto change = [&](auto figure) { return percent(pipeline.growth(tool, figure)); };
      fmt::print("{} hurts {}: inverse throughput {}, latency {}, instructions {}{}\n",
                 kTools[tool], pipeline.name, change(kThroughput), change(kLatency),
                 change(kInstructions),
                 pipeline.gains_memory(tool) ? "; it gains scratch or spilled VGPRs" : "");
    }
  }
}

void print_preambles(const device::CompiledPipelines& compiled) {
  device::Figures totals;
  std::size_t count = 0;
  for (const auto& code : compiled.pipelines) {
    if (!code) continue;
    ++count;
    for (const device::Executable& executable : code->front()) totals += executable.figures;
  }
  fmt::print("Not counted above: {} instructions in {} of the {} preambles\n",
             totals[kInstructions], count, compiled.pipelines.size());
}

void measure_set(const std::string& folder, const MachineRequest& request) {
  std::vector<Pipeline> pipelines;
  const cli::PipelineFiles found = or_throw(cli::find_pipelines(folder));
  for (const auto& [name, files] : found.pipelines) {
    try {
      if (std::ranges::count(request.skipped, name) != 0) throw std::runtime_error("as asked");
      pipelines.push_back(make_pipeline(name, files, request.opt_only));
    } catch (const std::runtime_error& error) {
      fmt::print("left out: {}: {}\n", name, error.what());
    }
  }
  std::vector<device::Versions> jobs;
  std::vector<device::Versions> preambles;
  for (const auto& [name, versions, preamble] : pipelines) {
    jobs.emplace_back(versions.begin(), versions.end());
    if (!preamble.empty()) preambles.push_back({preamble});
  }

  for (const std::string& gpu : request.gpus) {
    const device::CompiledPipelines compiled =
        or_throw(device::compile_pipelines({.gpu = gpu}, jobs));
    std::vector<Measured> measured;
    std::map<std::string, std::size_t> left_out;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (const auto& code = compiled.pipelines[i]) {
        measured.push_back(sum_up(pipelines[i].name, *code));
      } else {
        ++left_out[code.error().message];
      }
    }
    fmt::print("{}: {} pipelines on {}\n", folder, measured.size(), compiled.device);
    for (const auto& [reason, count] : left_out) fmt::print("{} left out: {}\n", count, reason);
    if (measured.empty()) throw std::runtime_error("no pipeline compiles in " + folder);
    print_table(measured);
    print_harm(measured);
    if (!request.opt_only) {
      print_preambles(or_throw(device::compile_pipelines({.gpu = gpu}, preambles)));
    }
    fmt::print("\n");
  }
}

cli::Action declare_machine(cli::Arguments& arguments) {
  const auto request = std::make_shared<MachineRequest>();
  arguments.list("DIR", "", request->folders, "Each is one set: the .spv files below it");
  arguments.repeated("--gpu", "FAMILY", request->gpus, "By default, navi21 and vega10");
  arguments.flag("--opt-only", request->opt_only, "Leave out linking and preambles");
  arguments.repeated("--skip", "NAME", request->skipped, "Leave out the pipeline of this name");
  return [request] {
    if (request->gpus.empty()) request->gpus = {"navi21", "vega10"};
    for (const std::string& folder : request->folders) measure_set(folder, *request);
    return cli::kSuccess;
  };
}

}  // namespace

cli::Command machine_command() {
  return {"machine", "AMD machine code of pipelines, beside that of spirv-opt's output",
          "  ./dev bench machine shaders/", declare_machine};
}

}  // namespace sinter::bench
