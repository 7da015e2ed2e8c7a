// Runs shaders before and after a change on the same inputs, and compares what they write.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "verify/compare.hpp"
#include "verify/pictures.hpp"
#include "verify/program.hpp"
#include "verify/specialization.hpp"
#include "verify/verdict.hpp"

namespace sinter {
struct PipelineState;
}

namespace sinter::device {

struct VerifyOptions {
  std::uint32_t seed = 1;
  /// On ordinary data. The guesses that steer, and the runs on special data, grow with it.
  std::uint32_t runs = 64;
  bool exact = false;
  Frozen frozen;
  /// AFTER must be right with the frozen uniforms, and without them too.
  bool is_guarded = false;
  /// AFTER's, if it has one. It runs before each of that side's draws.
  const Binary* preamble = nullptr;
  bool preamble_on_cpu = false;
  /// What AFTER has compiled in, and BEFORE has not.
  const PipelineState* state = nullptr;
  /// Called before each call that compiles or runs a side, any of which may hang or crash.
  std::function<void(Side)> on_step;
  /// Gets the run that differed, or else the first that passed, or else the last.
  std::function<void(const std::vector<Picture>&)> on_pictures;
};

/// Each side is a compute shader, or some or all of the stages of a graphics pipeline.
Verdict verify(const Device& device, std::span<const Binary> before, std::span<const Binary> after,
               const VerifyOptions& options = {});

}  // namespace sinter::device
