// The cost of one process per small shader, which is how build systems run an optimiser.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <stdexcept>

#include "bench/shared.hpp"
#include "tests/support/files.hpp"

namespace sinter::bench {
namespace {

constexpr std::size_t kSmallBytes = 4096;
constexpr std::size_t kSampleSize = 100;

struct StartupRequest {
  std::string folder;
  std::uint32_t rounds = 3;
};

/// Evenly spaced among the folder's small and valid shaders.
std::vector<std::string> sample(const std::string& folder) {
  std::vector<Shader> shaders = load_shaders(folder);
  std::erase_if(shaders, [](const Shader& shader) {
    return 4 * shader.words.size() > kSmallBytes || !valid_env(shader.words);
  });
  if (shaders.empty()) throw std::runtime_error("no small shader in " + folder);
  std::vector<std::string> paths(std::min(kSampleSize, shaders.size()));
  for (std::size_t i = 0; i < paths.size(); ++i) {
    paths[i] = shaders[i * shaders.size() / paths.size()].path;
  }
  return paths;
}

/// Elapsed time from the start of the process to its end, writing a new file.
double seconds_for(std::vector<std::string> command, const std::string& input) {
  const test::TempDir folder;
  command.insert(command.end(), {input, "-o", folder / "out.spv"});
  return run_or_throw(command).elapsed.count();
}

int run(const StartupRequest& request) {
  const std::vector<std::string> paths = sample(request.folder);
  const std::array<std::vector<std::string>, 5> commands = {{
      {SINTER_PROGRAM, "opt", "--strict"},
      {SINTER_OPT, "-O", "--skip-validation"},
      {SINTER_SPIRV_OPT, "-O", "--skip-validation"},
      {SINTER_OPT, "-O", "--scalar-block-layout"},
      {SINTER_SPIRV_OPT, "-O", "--scalar-block-layout"},
  }};
  std::array<double, commands.size()> means = {};
  for (const std::string& path : paths) {
    std::array<double, commands.size()> best = {};
    best.fill(std::numeric_limits<double>::infinity());
    for (std::uint32_t round = 0; round < request.rounds; ++round) {
      for (std::size_t i = 0; i < best.size(); ++i) {
        best[i] = std::min(best[i], seconds_for(commands[i], path));
      }
    }
    for (std::size_t i = 0; i < best.size(); ++i) {
      means[i] += 1000 * best[i] / static_cast<double>(paths.size());
    }
  }
  const auto [ours, drop_in, theirs, drop_in_validating, theirs_validating] = means;
  fmt::print("{} shaders, a process each: Sinter {:.2f} ms, spirv-opt {:.2f} ms, ratio {:.2f}\n",
             paths.size(), ours, theirs, ours / theirs);
  fmt::print("sinter-opt {:.2f} ms; validating, sinter-opt {:.2f} ms, spirv-opt {:.2f} ms\n",
             drop_in, drop_in_validating, theirs_validating);
  return cli::kSuccess;
}

cli::Action declare_startup(cli::Arguments& arguments) {
  const auto request = std::make_shared<StartupRequest>();
  arguments.required_text("DIR", "", request->folder, "Shaders of up to 4 KiB are taken from here");
  arguments.number("--rounds", request->rounds, "Take the best of N rounds; by default 3", 1);
  return [request] { return run(*request); };
}

}  // namespace

cli::Command startup_command() {
  return {"startup", "One process per small shader, beside spirv-opt",
          "  ./dev bench startup shaders/", declare_startup};
}

}  // namespace sinter::bench
