// One draw to judge: its state, its shader, and what each fragment and sample starts with.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "sinter/state.hpp"
#include "tests/blend/rig/draw.hpp"

namespace sinter::test::blend {

/// Gives the same numbers on every platform, which the standard distributions do not.
class Random {
 public:
  explicit Random(std::uint32_t seed) : engine_(seed) {}

  std::uint32_t bits() { return static_cast<std::uint32_t>(engine_()); }
  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(bits() % limit); }
  bool one_in(std::uint32_t n) { return below(n) == 0; }
  double between(double low, double high) { return low + (high - low) * bits() * 0x1p-32; }
  template <class Container>
  auto pick(const Container& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937 engine_;
};

/// As the shader finds it in its storage buffer.
struct Fragment {
  /// The words of its outputs, by Location.
  std::array<Texel, kSlots> first{};
  std::array<Texel, kSlots> second{};
  /// Random bits for the shader to branch on.
  std::uint32_t coins = 0;
  std::uint32_t sample_mask = 0;
  std::array<std::uint32_t, 2> padding{};
};

struct FragmentShader {
  /// Follows `kPrelude` in trial.cpp. However it goes about it, it must leave `first(i)` and
  /// `second(i)` in its outputs. Empty for the plainest shader that does so.
  std::string glsl;
  std::string env = "vulkan1.1";
  /// Whether it is optimised before it is lowered.
  bool is_optimised = true;
  /// It discards where `coin(0)` holds.
  bool discards = false;
  /// It writes `sample_mask()`.
  bool masks_samples = false;
  /// The channels of each output that it leaves undefined.
  std::array<std::uint32_t, kSlots> unwritten{};
};

struct Trial {
  /// Every `state::Value` holds its numbers in `values`, wherever the shader is to find them.
  state::ColorOutput state;
  /// What to lower, where that is not the state that the model is given.
  std::optional<state::ColorOutput> lowered_state;
  /// Bit i has the device blend attachment i.
  std::uint32_t left_to_device = 0;
  FragmentShader shader;

  Shape shape;
  std::vector<Triangle> triangles;
  /// 1, or the number of samples if each has a fragment of its own.
  std::uint32_t fragments_per_pixel = 1;
  /// By triangle, row and pixel.
  std::vector<Fragment> fragments;
  Frame destination;

  /// `sample` counts through the whole image.
  const Fragment& fragment(std::size_t triangle, std::uint32_t sample) const;
  /// Whether that fragment reaches the end of its shader, and still covers the sample.
  bool covers(std::size_t triangle, std::uint32_t sample) const;
  /// `left_to_device`, and the attachments that are lowered with `blend_on_device`.
  std::uint32_t blended_on_device() const;
  std::string glsl() const;
  /// The state of one attachment, in a line.
  std::string describe(std::uint32_t slot) const;
};

/// Three overlapping triangles, or one if a sampled copy is read, with data that suits each
/// attachment: edge values, values out of range, and random ones.
Trial make_trial(const state::ColorOutput& state, std::uint32_t seed = 1, bool per_sample = false);

/// Of four letters, such as "BGR1".
state::Swizzle swizzle_of(std::string_view letters);
Triangle covering(const Shape& shape);
bool uses_second_source(const state::Attachment& attachment);

/// To and from the words of a shader's output for an attachment of this format.
Texel to_words(const Format& format, const Colour& colour);
Colour from_words(const Format& format, const Texel& words);

}  // namespace sinter::test::blend
