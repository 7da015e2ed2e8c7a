// Random sampler state, and a shader that reads through it in many ways.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "device/features.hpp"
#include "device/layout.hpp"
#include "sinter/state.hpp"
#include "verify/random.hpp"

namespace sinter::test {

/// Binding 0 has the probes, and 1 the results. The image that has state is at this one, and its
/// sampler there or at the next. Another, which has none, follows.
inline constexpr std::uint32_t kImageBinding = 2;
inline constexpr std::uint32_t kOtherBinding = 4;
inline constexpr std::uint32_t kWhiteBinding = 6;
/// A fragment shader takes a quad of pixels for each, in one row.
inline constexpr std::uint32_t kProbes = 64;

/// The operands of each read.
struct Probe {
  std::array<float, 4> place, dx, dy;
  float reference, lod, divisor, min_lod;
};

struct Trial {
  Trial(device::Random& random, const device::Features& features);

  bool is_integer() const { return !prefix.empty(); }
  bool is_cube() const { return dimensions.starts_with("Cube"); }

  /// "vert", "frag" or "comp".
  std::string stage;
  std::string glsl;
  /// One expression for each result of a probe.
  std::vector<std::string> reads;

  /// As in GLSL's name for the type, such as "u" and "2DArray".
  std::string prefix;
  std::string dimensions;
  std::uint32_t axes = 0;
  bool is_shadow = false;
  bool is_separate = false;
  bool is_array = false;
  VkFormat format = VK_FORMAT_UNDEFINED;
  std::uint32_t texel_bytes = 0;

  PipelineState state;
  std::array<std::uint32_t, 8> push_constants{};
  /// The same state, for the device.
  device::ImageShape shape;
  VkSamplerCreateInfo sampler{};
  VkClearColorValue border{};

 private:
  void choose_image(device::Random& random);
  void choose_sampler(device::Random& random);
  void choose_state(device::Random& random);
  void write_shader(device::Random& random, const device::Features& features);
  std::string write_read(device::Random& random, const device::Features& features) const;
  std::string write_gather(device::Random& random, bool is_sparse) const;
};

}  // namespace sinter::test
