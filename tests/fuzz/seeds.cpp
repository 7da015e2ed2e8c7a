#include "seeds.hpp"

#include <stdexcept>

#include "tests/support/files.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::fuzz {

std::vector<Seed> compile_seeds(const std::filesystem::path& folder) {
  std::vector<Seed> seeds;
  for (const std::string kind :
       {"spvasm", "vert", "tesc", "geom", "frag", "comp", "mesh", "rgen"}) {
    for (const auto& path : test::find_files(folder, "." + kind)) {
      const std::string text = test::read_file(path);
      const std::string name = path.filename().string();
      try {
        if (kind == "spvasm") {
          seeds.push_back({name, test::assemble(text)});
          continue;
        }
        seeds.push_back({name, test::compile_glsl(text, kind)});
        seeds.push_back({name + "-debug",
                         test::compile_glsl(text, kind, test::kDefaultEnv, glsl::DebugInfo::Full)});
        seeds.push_back({name + "-1.0", test::compile_glsl(text, kind, "vulkan1.0")});
      } catch (const std::runtime_error&) {
        // Some tests' inputs are wrong on purpose, and some need newer tools or a newer Vulkan.
      }
    }
  }
  return seeds;
}

}  // namespace sinter::fuzz
