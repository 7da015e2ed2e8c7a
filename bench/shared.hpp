// What the benchmark program's commands share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "sinter/sinter.hpp"
#include "sinter/state.hpp"
#include "stats/size.hpp"
#include "tests/support/process.hpp"
#include "tests/support/result.hpp"
#include "tests/support/spirv.hpp"

namespace spvtools {
class Optimizer;
}

namespace sinter::bench {

using device::measure;
using device::Size;
using test::or_throw;
using test::Words;

struct Shader {
  std::filesystem::path path;
  Words words;
};

/// The .spv files at any depth below a folder, or the one file. Throws if there are none.
std::vector<Shader> load_shaders(const std::filesystem::path& path);

/// A Vulkan environment for which the module is valid: 1.3 if that is one.
std::optional<std::string> valid_env(const Words& words);

/// The SPIRV-Tools optimiser, without its validator. Gives no words on failure.
Words run_peer(const Words& input, Level level, bool is_robust = false);
/// With the passes that `add_passes` registers, if it succeeds.
Words run_peer(const Words& input, const std::function<bool(spvtools::Optimizer&)>& add_passes);

/// State that blends a colour over what is there.
PipelineState alpha_over();

/// Runs a program that must succeed.
test::Finished run_or_throw(const std::vector<std::string>& arguments);

/// CPU time, so that other work on the machine matters less.
template <class Work>
double cpu_seconds(Work work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

template <class T>
double ratio(T a, T b) {
  return static_cast<double>(a) / static_cast<double>(b);
}

cli::Command sets_command();
cli::Command speed_command();
cli::Command scaling_command();
cli::Command startup_command();
cli::Command variants_command();
cli::Command state_command();
cli::Command check_command();
cli::Command layer_command();
cli::Command link_command();
cli::Command machine_command();
cli::Command bake_command();
cli::Command create_command();
cli::Command flags_command();

}  // namespace sinter::bench
