// Shaders that lavapipe or its validation layer cannot run, so spirv-val alone judges them.

#include "tests/raster/studio.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

State everything() {
  const state::Value pushed = {.from = From::PushConstant, .offset = 16};
  return {.clipping = {.enable_mask = 0x31, .planes = pushed, .as_varyings = true},
          .negative_one_to_one = true,
          .flip_y = pushed,
          .pixel_center_integer = true,
          .point_size = {{.max = pushed}},
          .point_sprite_locations = {2},
          .clamp_color_locations = {0, 1},
          .flat_shading_locations = {0},
          .two_sided_colors = {{0, 1}},
          .culling = {.as_varyings = true},
          .pre_rotation = {{VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR, pushed, pushed}},
          .depth_clamp = {{pushed, pushed, pushed, pushed, pushed}}};
}

Stages stages_with(const std::string& colour, const std::string& extension, const std::string& env,
                   glsl::DebugInfo debug_info = glsl::DebugInfo::Names) {
  const std::string head = "#version 460\n" + extension + "\n#define T " + colour + "\n" +
                           "layout(push_constant) uniform P { vec4 p; };\n";
  return {{VK_SHADER_STAGE_VERTEX_BIT, compile_glsl(head + R"(
             layout(location = 0) out T front; layout(location = 1) out T back;
             layout(location = 2) out T uv;
             void main() {
               gl_ClipDistance[0] = modf(p, gl_Position).x;
               gl_CullDistance[1] = p.z;
               if (p.y > 0) return;
               front = T(p); back = T(-p); uv = T(p.yxzw);
             })",
                                                    "vert", env, debug_info)},
          {VK_SHADER_STAGE_FRAGMENT_BIT, compile_glsl(head + R"(
             layout(location = 0) in T front; layout(location = 2) in T uv;
             layout(location = 0) out vec4 o;
             layout(binding = 0) buffer B { float seen; };
             void main() {
               o = vec4(front) * dFdy(vec4(uv)) + gl_FragCoord + float(uv.y);
               if (!gl_HelperInvocation) seen = gl_ClipDistance[0] + gl_CullDistance[1];
             })",
                                                      "frag", env, debug_info)}};
}

void expect_all_lowered(const Stages& stages) {
  for (const Treatment treatment : kTreatments) {
    const Stages result = lowered(stages, everything(), treatment);
    EXPECT_EQ(count(result[0], "NClamp"), 2);
    EXPECT_EQ(count(result[0], "OpCapability ClipDistance"), 0);
    EXPECT_EQ(count(result[1], "OpCapability CullDistance"), 0);
    EXPECT_EQ(count(result[1], "BuiltIn FrontFacing"), 1);
    EXPECT_EQ(count(result[1], "BuiltIn PointCoord"), 1);
    EXPECT_EQ(count(result[1], "OpIsHelperInvocationEXT"), 1);
  }
}

TEST(Validity, EveryVersion) {
  for (const std::string env : {"vulkan1.0", "vulkan1.2", "vulkan1.3"}) {
    expect_all_lowered(stages_with("vec4", "", env));
  }
}

TEST(Validity, HalvesWithAndWithoutArithmetic) {
  Stages stages = stages_with(
      "f16vec4", "#extension GL_EXT_shader_explicit_arithmetic_types : require", "vulkan1.1");
  expect_all_lowered(stages);
  // They only convert halves, which StorageInputOutput16 allows on its own.
  for (device::Shader& stage : stages) {
    const std::string capability = "OpCapability Float16";
    std::string text = disassemble(stage.spirv);
    if (contains(text, capability)) text.erase(text.find(capability), capability.size());
    stage.spirv = assemble(text, "vulkan1.1");
    ASSERT_EQ(validation_error(stage.spirv), "");
  }
  expect_all_lowered(stages);
}

TEST(Validity, DebugInfo) {
  const Stages stages = stages_with("vec4", "", "vulkan1.3", glsl::DebugInfo::Full);
  for (const device::Shader& stage : stages) {
    if (!validation_error(stage.spirv).empty()) {
      GTEST_SKIP() << "this glslang's debug records are invalid";
    }
  }
  expect_all_lowered(stages);
}

}  // namespace
}  // namespace sinter::test
