// Hoists from shaders, and holds the result against spirv-val, the validation layer and the driver.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sinter/preamble.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test::preambles {

struct Source {
  /// Such as "frag".
  std::string stage;
  /// Without its #version line. If it starts with "OpCapability", it is SPIR-V assembly.
  std::string text;
};

struct Settings {
  PreambleOptions preamble = {.binding = 8};
  Options optimizer;
  std::string env = "vulkan1.1";
  /// Otherwise several stages are only optimised before they are hoisted from.
  bool links = true;
};

struct Hoisted {
  std::vector<Words> before;
  std::vector<Words> after;
  std::vector<LinkedInterface> interfaces;
  std::optional<Preamble> preamble;
  Words preamble_words;
  /// The code as IR text: of each stage, of the last, and of the preamble.
  std::vector<std::string> stages;
  std::string stage;
  std::string shader;
};

/// Throws if that fails, or an output is invalid.
Hoisted hoist(const std::vector<Source>& sources, const Settings& settings = {});

/// Runs it in each form that the preamble has. Returns "same", or else what verify or the
/// validation layer says. `baked` has the uniforms that it was compiled with.
std::string run(const Hoisted& hoisted, bool exact = false, const Options& baked = {});

}  // namespace sinter::test::preambles
