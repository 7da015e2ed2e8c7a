// Random graphics pipelines, whose every result is defined.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sinter/link.hpp"

namespace sinter::test::pipelines {

struct Source {
  /// Such as "vert".
  std::string stage;
  std::string glsl;
};

struct RandomPipeline {
  std::vector<Source> sources;
  std::string env;
  LinkOptions options;
};

RandomPipeline generate(std::uint32_t seed);

}  // namespace sinter::test::pipelines
