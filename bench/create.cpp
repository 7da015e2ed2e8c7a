// The CPU time from SPIR-V to a pipeline: the driver's alone, and an optimiser's with the driver's.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <stdexcept>

#include "bench/shared.hpp"
#include "cli/stats/pipelines.hpp"
#include "stats/creation.hpp"
#include "stats/jobs.hpp"
#include "stats/machine.hpp"
#include "tests/support/files.hpp"
#include "verify/runner.hpp"

namespace sinter::bench {
namespace {

constexpr std::array kOptimisers = {"input", "spirv-opt -O", "sinter opt"};
using Seconds = std::array<double, kOptimisers.size()>;

struct CreateRequest {
  std::vector<std::string> folders;
  std::uint32_t every = 1;
};

struct Optimised {
  std::array<std::vector<device::Binary>, kOptimisers.size()> versions;
  Seconds seconds{};
};

Optimised optimise_stages(std::span<const std::string> files) {
  Optimised optimised;
  for (const std::string& file : files) {
    std::array<Words, kOptimisers.size()> words = {test::read_words(file)};
    if (!valid_env(words[0])) throw std::runtime_error("it is not valid");
    optimised.seconds[1] += cpu_seconds([&] { words[1] = run_peer(words[0], Level::Speed); });
    optimised.seconds[2] +=
        cpu_seconds([&] { words[2] = or_throw(optimize(test::as_bytes(words[0]))); });
    if (words[1].empty()) throw std::runtime_error("spirv-opt failed");
    for (std::size_t tool = 0; tool < words.size(); ++tool) {
      optimised.versions[tool].push_back(or_throw(device::binary_of(words[tool])));
    }
  }
  return optimised;
}

/// Lavapipe must draw to make its machine code. It needs no probe first, since it cuts loops short
/// and runs in a child process.
std::vector<double> time_driver(const device::Context& context, const Optimised& pipeline,
                                const device::OnStep& report) {
  std::vector<double> seconds(kOptimisers.size());
  const auto create = [&](device::Rig& rig, const device::Plan& plan,
                          std::span<const device::Program> programs) {
    std::vector<std::vector<device::Shader>> versions;
    for (const device::Program& program : programs)
      versions.push_back(plan.complete(shaders_of(program)));
    if (rig.can_run()) rig.load(make_inputs(plan, {}), compile_preparations(rig, plan));
    const auto creations = time_creation(
        rig, versions, make_specialization(programs.front(), {}, 0), plan.launch, report);
    for (std::size_t tool = 0; tool < seconds.size(); ++tool)
      seconds[tool] += creations[tool].seconds;
  };
  for_each_program(context, {pipeline.versions.begin(), pipeline.versions.end()}, {}, create);
  return seconds;
}

void measure_creation(std::span<const Optimised> pipelines, const device::Target& target,
                      device::Purpose purpose) {
  const auto job = [&](const device::Context& context, std::size_t i,
                       const device::Reporter& report) {
    return device::to_record(time_driver(context, pipelines[i], report));
  };
  const auto timed = or_throw(device::run_jobs<std::vector<double>>(
      target, purpose, pipelines.size(), job, device::from_record<double>));
  Seconds optimiser{};
  Seconds driver{};
  Seconds log_sums{};
  std::size_t count = 0;
  std::map<std::string, std::size_t> left_out;
  for (std::size_t i = 0; i < pipelines.size(); ++i) {
    const auto& seconds = timed.pipelines[i];
    if (!seconds) {
      ++left_out[seconds.error().message];
      continue;
    }
    ++count;
    for (std::size_t tool = 0; tool < kOptimisers.size(); ++tool) {
      optimiser[tool] += pipelines[i].seconds[tool];
      driver[tool] += (*seconds)[tool];
      log_sums[tool] +=
          std::log((pipelines[i].seconds[tool] + (*seconds)[tool]) / seconds->front());
    }
  }
  fmt::print("{} pipelines on {}\n", count, timed.device);
  for (const auto& [reason, number] : left_out) fmt::print("{} left out: {}\n", number, reason);
  if (count == 0) throw std::runtime_error("no pipeline compiles");
  fmt::print("{:<14}{:>14}{:>11}{:>14}{:>12}{:>15}\n", "", "optimiser, s", "driver, s",
             "driver ratio", "both ratio", "both geomean");
  for (std::size_t tool = 0; tool < kOptimisers.size(); ++tool) {
    fmt::print("{:<14}{:>14.3f}{:>11.3f}{:>14.2f}{:>12.2f}{:>15.2f}\n", kOptimisers[tool],
               optimiser[tool], driver[tool], driver[tool] / driver[0],
               (optimiser[tool] + driver[tool]) / driver[0],
               std::exp(log_sums[tool] / static_cast<double>(count)));
  }
  fmt::print("\n");
}

void measure_creation(const std::string& folder, std::uint32_t every) {
  const cli::PipelineFiles found = or_throw(cli::find_pipelines(folder));
  std::vector<Optimised> pipelines;
  std::size_t seen = 0;
  for (const auto& [name, files] : found.pipelines) {
    if (seen++ % every != 0) continue;
    try {
      pipelines.push_back(optimise_stages(files));
    } catch (const std::runtime_error& error) {
      fmt::print("left out: {}: {}\n", name, error.what());
    }
  }
  fmt::print("{}\n", folder);
  measure_creation(pipelines, {.gpu = "navi21"}, device::Purpose::Statistics);
  measure_creation(pipelines, {.device = "lavapipe"}, device::Purpose::Timing);
}

cli::Action declare_create(cli::Arguments& arguments) {
  const auto request = std::make_shared<CreateRequest>();
  arguments.list("DIR", "", request->folders, "Each is one set: the .spv files below it");
  arguments.number("--every", request->every, "Take only every Nth pipeline", 1);
  return [request] {
    for (const std::string& folder : request->folders) measure_creation(folder, request->every);
    return cli::kSuccess;
  };
}

}  // namespace

cli::Command create_command() {
  return {"create", "Time to create pipelines, with each optimiser's own time",
          "  ./dev bench create shaders/", declare_create};
}

}  // namespace sinter::bench
