// write_seeds OUT FOLDER...: fills OUT/spirv and OUT/text.
#include <algorithm>
#include <iterator>

#include "seeds.hpp"
#include "sinter/sinter.hpp"
#include "tests/random/generator/program.hpp"
#include "tests/support/files.hpp"
#include "tests/support/spirv.hpp"

int main(int argc, char** argv) {
  using namespace sinter;
  if (argc < 2) return 2;
  const std::filesystem::path out = argv[1];
  std::vector<fuzz::Seed> seeds;
  for (const char* folder : std::span(argv, argc).subspan(2)) {
    std::ranges::move(fuzz::compile_seeds(folder), std::back_inserter(seeds));
  }
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    // Small inputs run faster, and each mutation is likelier to hit what matters.
    random::Recipe recipe = {seed, {}};
    for (const random::Key point : random::generate(recipe).cut_points) {
      if (point % 6 == 0) recipe.cuts.insert(point);
    }
    seeds.push_back({"random-" + std::to_string(seed), random::generate(recipe).spirv});
  }
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const random::Recipe recipe = {.seed = seed, .cuts = {}, .control = random::Control::Gotos};
    seeds.push_back({"gotos-" + std::to_string(seed), random::generate(recipe).spirv});
  }
  for (const auto& [name, spirv] : seeds) {
    test::write_words(out / "spirv" / name, spirv);
    auto module = Module::read(test::as_bytes(spirv), {.structurize = true});
    if (!module) continue;
    test::write_file(out / "text" / name, module->print());
    if (module->optimize()) test::write_file(out / "text" / (name + "-optimised"), module->print());
  }
}
