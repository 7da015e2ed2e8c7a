// The program behind ./dev structurize growth.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <functional>
#include <iostream>
#include <sstream>
#include <string>

#include "generator/gotos.hpp"
#include "sinter/sinter.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::random {
namespace {

namespace fs = std::filesystem;

constexpr Word kFewestBlocks = 10;
/// A shared machine has slow spells of several seconds.
constexpr int kRounds = 20;

/// Processor time for reading, optimising and writing, in milliseconds.
struct Cost {
  /// The first time in a process, when all the memory is new.
  double first = 1e9;
  /// Straight after, when a small shader finds its memory still in the cache, and a large one finds
  /// that the allocator has given it back.
  double again = 1e9;
  double words = 0;
};

std::string output_of(const std::function<void()>& work) {
  const test::Finished child = test::run_forked([&] {
    work();
    return std::cout.flush() ? 0 : 1;
  });
  if (child.status != 0) throw std::runtime_error(child.err);
  return child.out;
}

/// In another process, so that this one's heap stays unused.
fs::path write_shader(const GraphShape& shape, Word blocks, const fs::path& folder) {
  fs::path path = folder / (std::string(shape.name) + '-' + std::to_string(blocks) + ".spv");
  output_of([&] {
    const std::set<Key> cuts;
    std::vector<Key> cut_points;
    test::write_words(path, program_of(shape.make(blocks), {0, cuts, cut_points}).spirv);
  });
  return path;
}

/// Keeps the least times. `tiny` goes first, so that paging in Sinter's code is not counted.
void measure(const fs::path& tiny, const fs::path& shader, Level level, Cost& least) {
  std::istringstream printed(output_of([&] {
    const auto compile = [&](const Words& spirv) {
      const Result<Words> output =
          optimize(test::as_bytes(spirv), {.level = level, .structurize = true});
      if (!output) throw std::runtime_error(output.error().message);
      return output->size();
    };
    compile(test::read_words(tiny));
    const Words spirv = test::read_words(shader);
    for (int run = 0; run < 4; ++run) {
      const std::clock_t start = std::clock();
      const std::size_t words = compile(spirv);
      const auto ticks = static_cast<double>(std::clock() - start);
      std::cout << 1e3 * ticks / CLOCKS_PER_SEC << ' ' << words << '\n';
    }
  }));
  double* best = &least.first;
  for (double time = 0; printed >> time >> least.words; best = &least.again) {
    *best = std::min(*best, time);
  }
}

void report(const GraphShape& shape, Word blocks, const std::string& keep) {
  const test::TempDir temporary;
  const fs::path folder = keep.empty() ? temporary.path() : fs::path(keep);
  const fs::path small = write_shader(shape, blocks, folder);
  const fs::path large = write_shader(shape, 10 * blocks, folder);
  if (!keep.empty()) return;
  const fs::path tiny = write_shader(shape, kFewestBlocks, folder);
  std::printf("%-13s", std::string(shape.name).c_str());
  for (const Level level : {Level::None, Level::Speed}) {
    Cost few;
    Cost many;
    for (int round = 0; round < kRounds; ++round) {
      measure(tiny, small, level, few);
      measure(tiny, large, level, many);
    }
    std::printf(" | first %5.1f ms %4.1fx, again %5.1f ms %4.1fx, size %4.1fx", many.first,
                many.first / few.first, many.again, many.again / few.again, many.words / few.words);
  }
  std::puts("");
  std::fflush(stdout);
}

}  // namespace
}  // namespace sinter::random

int main(int argc, char** argv) {
  sinter::random::Word blocks = 1000;
  std::string keep;
  CLI::App app("How time and size grow with ten times the blocks, at -O0 and at -O.",
               "./dev structurize growth");
  // The largest switch must fit in one instruction.
  app.add_option("--blocks", blocks, "In the smaller shader")->check(CLI::Range(10, 1600));
  app.add_option("--write", keep, "Only write the shaders, to this folder");
  CLI11_PARSE(app, argc, argv);
  for (const auto& shape : sinter::random::graph_shapes())
    sinter::random::report(shape, blocks, keep);
}
