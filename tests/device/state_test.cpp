// Verifying shaders with pipeline state compiled in: the right state passes, and a wrong one fails.
#include "sinter/state.hpp"

#include "tests/device/harness.hpp"

namespace sinter::device {
namespace {

using state::Attachment;
using Read = state::Destination::Read;
using From = state::Value::From;

/// Its triangles overlap.
const Source kStateVertex = {"vert", R"(
  layout(location = 0) in vec3 p; layout(location = 1) in vec4 a; layout(location = 0) out vec4 v;
  void main() { gl_Position = vec4(p.xy + 0.4 * a.xy, p.z, 1); v = a; })"};
const Source kFragment = {"frag", R"(
  layout(location = 0) in vec4 v; layout(location = 0) out vec4 c; void main() { c = v; })"};

Attachment over(VkFormat format = VK_FORMAT_R8G8B8A8_UNORM, Read read = Read::InputAttachment) {
  return {.format = static_cast<std::uint32_t>(format),
          .blend_enable = true,
          .src_color_blend_factor = VK_BLEND_FACTOR_SRC_ALPHA,
          .dst_color_blend_factor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
          .src_alpha_blend_factor = VK_BLEND_FACTOR_ONE,
          .destination = {{.read = read, .set = 1}}};
}

PipelineState with(const Attachment& attachment, state::ColorOutput rest = {}) {
  rest.attachments[0] = attachment;
  return {.color_output = rest};
}

class WithState : public OnDevice {
 protected:
  /// AFTER has `compiled_in`, and is said to have `state`.
  static Verdict check(const Sources& sources, const PipelineState& state,
                       const PipelineState& compiled_in) {
    std::vector<Module> modules;
    for (const Source& source : sources) {
      modules.push_back(*Module::read(test::as_bytes(compile(source))));
    }
    const Result<LoweredState> lowered = lower(modules, compiled_in);
    if (!lowered) return verdict_of(lowered.error());
    std::vector<Binary> after;
    after.reserve(modules.size());
    for (Module& module : modules) after.push_back(*load_binary(test::as_bytes(*module.write())));
    return verify(device(), load_all(sources), after, {.runs = 5, .state = &state});
  }

  static void expect_told_apart(const Sources& sources, const PipelineState& right,
                                const PipelineState& wrong, const std::string& lowered = "") {
    const Verdict verdict = check(sources, right, right);
    EXPECT_TRUE(is(verdict, Outcome::Same));
    EXPECT_EQ(verdict.lowered_on_both_sides, lowered);
    EXPECT_TRUE(is(check(sources, right, wrong), Outcome::Different));
  }

  static void expect_blends(const Attachment& right, const std::string& lowered = "") {
    Attachment wrong = right;
    wrong.dst_color_blend_factor = VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR;
    expect_told_apart({kStateVertex, kFragment}, with(right), with(wrong), lowered);
  }
};

TEST_F(WithState, BlendsEachKindOfFormat) {
  for (const VkFormat format :
       {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_R5G6B5_UNORM_PACK16,
        VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_R32_SFLOAT}) {
    SCOPED_TRACE(format);
    expect_blends(over(format));
  }
  expect_blends(over(VK_FORMAT_R8G8B8A8_SNORM), "attachments");
}

TEST_F(WithState, ReadsASampledCopy) {
  expect_blends(over(VK_FORMAT_R8G8_UNORM, Read::SampledCopy));
}

TEST_F(WithState, ReadsAStorageImage) {
  if (!device().context().features().has("VK_EXT_fragment_shader_interlock")) {
    GTEST_SKIP() << "this lavapipe has no fragment interlock";
  }
  expect_blends(over(VK_FORMAT_R8G8B8A8_UNORM, Read::StorageImage));
}

TEST_F(WithState, ComparesAViewWithTheFormatItself) {
  Attachment attachment = over(VK_FORMAT_A2B10G10R10_UNORM_PACK32);
  attachment.view_format = VK_FORMAT_R32_UINT;
  expect_blends(attachment);
  attachment.format = VK_FORMAT_E5B9G9R9_UFLOAT_PACK32;
  expect_blends(attachment, "attachments");
}

TEST_F(WithState, GivesBothSidesTheSameConstants) {
  Attachment attachment = over();
  attachment.dst_color_blend_factor = VK_BLEND_FACTOR_CONSTANT_COLOR;
  for (const From from :
       {From::Literal, From::SpecializationConstant, From::PushConstant, From::UniformBuffer}) {
    const state::Value right = {.from = from, .values = {0.25, 0.5, 0.75, 1}, .offset = 16};
    const state::Value wrong = {.from = from, .values = {0.25, 0.5, 0.25, 1}, .offset = 32};
    expect_told_apart({kFragment}, with(attachment, {.blend_constants = right}),
                      with(attachment, {.blend_constants = wrong}));
  }
}

TEST_F(WithState, UsesTheSecondSource) {
  const Source fragment = {"frag", R"(
    layout(location = 0) in vec4 v;
    layout(location = 0) out vec4 c; layout(location = 0, index = 1) out vec4 d;
    void main() { c = v / 2; d = v.wzyx; })"};
  Attachment right = over();
  right.dst_color_blend_factor = VK_BLEND_FACTOR_SRC1_COLOR;
  expect_told_apart({fragment}, with(right), with(over()));
}

TEST_F(WithState, AppliesLogicOpsAndMasks) {
  const Source fragment = {"frag", R"(
    layout(location = 0) out uvec4 c; void main() { c = uvec4(gl_FragCoord.xyxy * 7); })"};
  const auto logic = [](VkLogicOp op, std::uint32_t mask = 0xF) {
    Attachment attachment = over(VK_FORMAT_R16G16B16A16_UINT);
    attachment.color_write_mask = mask;
    return with(attachment, {.logic_op_enable = true, .logic_op = static_cast<std::uint32_t>(op)});
  };
  expect_told_apart({fragment}, logic(VK_LOGIC_OP_XOR), logic(VK_LOGIC_OP_OR));
  expect_told_apart({fragment}, logic(VK_LOGIC_OP_XOR, 0xB), logic(VK_LOGIC_OP_XOR));
}

TEST_F(WithState, MovesThePositionOnTheDevice) {
  expect_told_apart({kStateVertex, kFragment}, {.rasterization = {.negative_one_to_one = true}},
                    {});
  const PipelineState flip = {.rasterization = {.flip_y = {{.values = {16}}}}};
  expect_told_apart({kStateVertex, kFragment}, flip, {});
  expect_told_apart({kStateVertex}, flip, {}, "flipY");
}

TEST_F(WithState, FetchesAttributesOnTheDevice) {
  const auto fetching = [](const char* format) {
    return PipelineState{.vertex_attributes = {{1, state::find_format(format).value()}}};
  };
  expect_told_apart({kStateVertex}, fetching("R8G8B8A8_SNORM"), fetching("R8G8B8A8_UNORM"));
  expect_told_apart({kStateVertex}, fetching("R32G32_UNORM"), fetching("R32G32_SNORM"),
                    "vertexAttributes");
}

TEST_F(WithState, LowersWhatNoDeviceHasOnBothSides) {
  const auto state = [](float plane, float reference) {
    PipelineState result =
        with(over(), {.alpha_test = {{VK_COMPARE_OP_LESS, {.values = {reference}}}}});
    result.rasterization.clipping = {.planes = {{.values = {plane, 0, 0, 0}}}, .as_varyings = true};
    return result;
  };
  expect_told_apart({kStateVertex, kFragment}, state(1, 0.5), state(-1, 0.5),
                    "clipping, alphaTest");
  EXPECT_TRUE(
      is(check({kStateVertex, kFragment}, state(1, 0.5), state(1, 0.7F)), Outcome::Different));
}

TEST_F(WithState, SaysWhatItCannotRun) {
  const PipelineState multisampled = with(over(), {.rasterization_samples = 4});
  EXPECT_TRUE(is(check({kFragment}, multisampled, multisampled), Outcome::Inconclusive, "sample"));
  EXPECT_TRUE(is(check({kFragment}, with(over(VK_FORMAT_R8_UINT)), {}), Outcome::Error,
                 "attachments[0].format"));
}

}  // namespace
}  // namespace sinter::device
