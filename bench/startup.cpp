// The cost of one process per small shader, which is how build systems run an optimiser.
#include <fmt/core.h>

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
  double our_total = 0;
  double their_total = 0;
  for (const std::string& path : paths) {
    double ours = std::numeric_limits<double>::infinity();
    double theirs = ours;
    for (std::uint32_t round = 0; round < request.rounds; ++round) {
      ours = std::min(ours, seconds_for({SINTER_PROGRAM, "opt", "--strict"}, path));
      theirs = std::min(theirs, seconds_for({SINTER_SPIRV_OPT, "-O", "--skip-validation"}, path));
    }
    our_total += ours;
    their_total += theirs;
  }
  const double scale = 1000 / static_cast<double>(paths.size());
  fmt::print("{} shaders, a process each: Sinter {:.2f} ms, spirv-opt {:.2f} ms, ratio {:.2f}\n",
             paths.size(), scale * our_total, scale * their_total, our_total / their_total);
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
