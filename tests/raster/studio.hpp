// Lowers small pipelines, draws with them on lavapipe under the validation layer, and compares the
// pictures.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "device/layout.hpp"
#include "sinter/state.hpp"

namespace sinter::test {

using State = state::Rasterization;
using From = state::Value::From;
using Stages = std::vector<device::Shader>;

/// GLSL without its #version line, or SPIR-V assembly. `stage` is such as "frag". GLSL may call
/// `corner(i)`, the position of vertex i of a square of two triangles, seen in perspective.
device::Shader shader(const std::string& stage, const std::string& source);

/// Writes `corner(gl_VertexIndex)` to Position, and nothing else.
device::Shader plain_vertex_shader();
/// Writes white.
device::Shader plain_fragment_shader();

/// A fragment shader that writes `vec4(colour)`.
device::Shader showing(const std::string& colour, const std::string& declarations = "");

enum class Treatment { LowerOnly, OptimiseFirst, LinkAfter };
inline constexpr std::array kTreatments = {Treatment::LowerOnly, Treatment::OptimiseFirst,
                                           Treatment::LinkAfter};

/// Throws unless the lowering succeeds and spirv-val accepts every stage.
Stages lowered(Stages stages, const State& state, Treatment treatment = Treatment::LowerOnly);
/// The message of the error of that kind, or else what happened instead.
std::string refusal(const Stages& stages, const State& state,
                    ErrorKind kind = ErrorKind::InvalidOption);
/// The VkShaderStageFlags of what lowering changes.
std::uint32_t changed_stages(const Stages& stages, const State& state);
/// Those of every stage, one a line.
std::string duties(const Stages& stages, const State& state);

/// How often `text` stands in the disassembly.
int count(const device::Shader& shader, const std::string& text);
testing::AssertionResult contains(const std::string& whole, const std::string& part);

inline constexpr int kSide = 48;

struct Scene {
  /// The attachments, the patch size and the extent are filled in.
  device::Graphics graphics = {};
  std::uint32_t vertices = 6;
  /// Each is a push constant, part of the uniform buffer at binding 0, and the specialisation
  /// constant whose SpecId is its index.
  std::vector<float> floats = {};
  bool captures = false;
  /// Of the framebuffer, which lies at the top left of the picture.
  VkExtent2D extent = {kSide, kSide};
};

using Colour = std::array<float, 4>;
inline constexpr Colour kBackground = {-9, -9, -9, -9};

struct Picture {
  std::vector<Colour> colours;
  std::vector<float> depths;
  /// Transform feedback's buffer 0.
  std::vector<float> captured;
  /// The first word of the storage buffer at binding 1.
  std::uint32_t counter = 0;

  const Colour& at(int x, int y) const { return colours[y * kSide + x]; }
  bool covers(int x, int y) const { return at(x, y) != kBackground; }
  int area() const;
  /// These move the part at the top left, which has that extent.
  Picture upside_down(VkExtent2D extent = {kSide, kSide}) const;
  Picture transformed(VkSurfaceTransformFlagBitsKHR transform, VkExtent2D extent) const;
};

/// What that transform makes of an extent.
VkExtent2D transformed(VkSurfaceTransformFlagBitsKHR transform, VkExtent2D extent);
bool is_mirror(VkSurfaceTransformFlagBitsKHR transform);

/// Throws if the validation layer objects.
Picture draw(const Stages& stages, const Scene& scene = {});

/// Whether colours and depths are close. A few pixels on the outline of `expected`, which must not
/// be empty, may be covered in one picture alone.
testing::AssertionResult alike(const Picture& actual, const Picture& expected,
                               float tolerance = 0.005F);

}  // namespace sinter::test
