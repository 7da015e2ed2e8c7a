// The fuzzers start from the project's own shaders and from its generator.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace sinter::fuzz {

struct Seed {
  std::string name;
  std::vector<std::uint32_t> spirv;
};

/// Every GLSL and SPIR-V assembly file below the folder that the installed tools can compile.
std::vector<Seed> compile_seeds(const std::filesystem::path& folder);

}  // namespace sinter::fuzz
