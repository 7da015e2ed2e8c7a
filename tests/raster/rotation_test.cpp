// Pre-rotation, beyond what the random scenes cover.

#include "tests/raster/studio.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

constexpr auto kQuarterTurn = VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR;

State rotation(std::uint32_t transform) {
  const state::Value side = {.values = {kSide}};
  return {.pre_rotation = {{transform, side, side}}};
}

TEST(PreRotation, AQuarterTurnTakesTheTopToTheRight) {
  const Stages stages = {
      shader("vert", "void main() { gl_Position = vec4(0, -0.75, 0, 1); gl_PointSize = 4; }"),
      plain_fragment_shader()};
  const Scene scene = {.graphics = {.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST}, .vertices = 1};
  EXPECT_TRUE(draw(stages, scene).covers(24, 6));
  EXPECT_TRUE(draw(lowered(stages, rotation(kQuarterTurn)), scene).covers(42, 24));
}

TEST(PreRotation, IsHiddenFromQuads) {
  const std::string quads =
      "\n#extension GL_KHR_shader_subgroup_quad : require\n#define P ivec2(gl_FragCoord)\n";
  const Stages stages = {plain_vertex_shader(),
                         {VK_SHADER_STAGE_FRAGMENT_BIT, compile_glsl("#version 460" + quads + R"(
        layout(location = 0) out vec4 o;
        void main() {
          int n = P.x + 64 * P.y;
          o = vec4(subgroupQuadSwapHorizontal(n), subgroupQuadSwapDiagonal(n),
                   subgroupQuadBroadcast(n, 1), gl_SubgroupInvocationID & 3);
        })",
                                                                     "frag", "vulkan1.1")}};
  const Picture upright = draw(stages);
  ASSERT_EQ(upright.at(20, 21), (Colour{21 + 64 * 21, 21 + 64 * 20, 21 + 64 * 20, 2}));
  for (std::uint32_t bit = 1; bit < 8; ++bit) {
    const auto transform = static_cast<VkSurfaceTransformFlagBitsKHR>(1U << bit);
    EXPECT_TRUE(alike(draw(lowered(stages, rotation(transform), kTreatments[bit % 3])),
                      upright.transformed(transform, {kSide, kSide})))
        << bit;
  }
}

TEST(PreRotation, SaysWhatTheApplicationMustDo) {
  const Stages stages = {plain_vertex_shader(), showing("gl_FragCoord")};
  EXPECT_EQ(changed_stages(stages, rotation(VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR)), 0U);
  EXPECT_TRUE(contains(duties(stages, rotation(kQuarterTurn)), "ROTATE_90_BIT_KHR"));
  EXPECT_FALSE(contains(duties(stages, rotation(kQuarterTurn)), "frontFace"));
  State mirrored = rotation(VK_SURFACE_TRANSFORM_HORIZONTAL_MIRROR_ROTATE_90_BIT_KHR);
  EXPECT_TRUE(contains(duties(stages, mirrored), "frontFace"));
  mirrored.flip_y = {.values = {kSide}};
  EXPECT_FALSE(contains(duties(stages, mirrored), "frontFace"));
}

TEST(PreRotation, RefusesImpossibleState) {
  const Stages stages = {plain_vertex_shader(), showing("gl_FragCoord")};
  for (const std::uint32_t transform : {0U, 3U, 256U}) {
    EXPECT_TRUE(refusal(stages, rotation(transform)).starts_with("preRotation.preTransform: "));
  }
  const State unsized = {.pre_rotation = {{kQuarterTurn}}};
  EXPECT_TRUE(refusal(stages, unsized).starts_with("preRotation.width: "));
  EXPECT_EQ(changed_stages({stages[0], plain_fragment_shader()}, unsized), stages[0].stage);
  EXPECT_TRUE(contains(refusal(lowered({stages[0]}, unsized), unsized), "lowered before"));
}

}  // namespace
}  // namespace sinter::test
