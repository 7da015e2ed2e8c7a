// The program behind ./dev structurize growth.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <string>

#include "generator/gotos.hpp"
#include "sinter/sinter.hpp"
#include "tests/support/files.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::random {
namespace {

struct Cost {
  double seconds = 1e9;
  std::size_t words = 0;
};

/// Of reading, optimising and writing: the least processor time of several runs.
Cost measure(const Words& spirv, Level level) {
  Cost cost;
  for (int run = 0; run < 5; ++run) {
    const std::clock_t start = std::clock();
    const Result<Words> output =
        optimize(test::as_bytes(spirv), {.level = level, .structurize = true});
    if (!output) throw std::runtime_error(output.error().message);
    cost = {std::min(cost.seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC),
            output->size()};
  }
  return cost;
}

void report(const GraphShape& shape, Word blocks, const std::string& keep) {
  const std::set<Key> cuts;
  std::vector<Key> cut_points;
  const auto make = [&](Word count) {
    return program_of(shape.make(count), {0, cuts, cut_points}).spirv;
  };
  const std::string name(shape.name);
  if (!keep.empty()) {
    for (const Word count : {blocks, 10 * blocks}) {
      const std::string file = name + '-' + std::to_string(count) + ".spv";
      test::write_words(std::filesystem::path(keep) / file, make(count));
    }
    return;
  }
  const Words small = make(blocks);
  const Words large = make(10 * blocks);
  std::printf("%-13s", name.c_str());
  for (const Level level : {Level::None, Level::Speed}) {
    const Cost few = measure(small, level);
    const Cost many = measure(large, level);
    std::printf(" | %7.1f ms %5.1fx, size %4.1fx", 1e3 * many.seconds, many.seconds / few.seconds,
                static_cast<double>(many.words) / static_cast<double>(few.words));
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
