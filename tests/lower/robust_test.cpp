// Robust access, run on a driver with random indices. Each of GTEST_REPEAT's rounds takes new
// seeds.
#include <fmt/core.h>

#include <array>
#include <cstring>
#include <random>

#include "device/rig.hpp"
#include "lowered.hpp"
#include "sinter/pipeline.hpp"
#include "tests/support/result.hpp"

namespace sinter::test {
namespace {

class Robust : public testing::Test {
 protected:
  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }
  /// Mostly at or near a bound.
  std::uint32_t wild(std::uint32_t bound) {
    const std::array choices = {below(bound), below(bound), below(bound),           bound - 1,
                                bound,        ~below(3),    0x80000000U + below(2), below(~0U)};
    return choices[below(choices.size())];
  }

  static Words build(const Words& input, const PipelineState& state, const Options& options) {
    Module module = or_throw(Module::read(as_bytes(input)));
    or_throw(compile({&module, 1},
                     {.optimizer = {.level = options.level, .verify_each = true}, .state = state}));
    or_throw(module.optimize(options));
    const Words words = or_throw(module.write());
    EXPECT_EQ(validation_error(words), "");
    return words;
  }

  /// An index whose range may be known to fit, may nearly fit, or may be unknown.
  std::string index(int depth = 0) {
    if (depth == 3 || below(4) == 0) return below(2) == 0 ? "i" : fmt::format("k[{}]", below(8));
    constexpr std::array kForms = {"({0} & {1}u)",         "({0} % {1}u)",
                                   "({0} + {1}u)",         "({0} - {1}u)",
                                   "({0} * {1}u)",         "({0} >> (23u + {1}u))",
                                   "min({0}, {1}u)",       "uint(min(int({0}), {1}))",
                                   "uint(int({0}) / {1})", "uint(clamp(int({0}), -1, {1}))"};
    const std::string inner = index(depth + 1);
    const char* form = kForms[below(kForms.size())];
    return fmt::format(fmt::runtime(form), inner, 1 + below(8));
  }

  std::string statement() {
    constexpr std::array kPlaces = {"fixed_[AT({0}, 5)]",
                                    "rest[AT({0}, rest.length())].x",
                                    "rest[AT({0}, rest.length())].y[AT({1}, 3)]",
                                    "grid[AT({0}, 2)][AT({1}, 4)]",
                                    "local[AT({0}, 6)]",
                                    "lanes[AT({0}, 3)]",
                                    "group[AT({0}, kLength)]"};
    const std::array indices = {index(), index()};
    const std::string place =
        fmt::format(fmt::runtime(kPlaces[below(kPlaces.size())]), indices[0], indices[1]);
    const std::uint32_t limit = 1 + below(7);
    const std::array heads = {std::string(), fmt::format("if ({} < {}u)", indices[0], limit),
                              fmt::format("if (int({}) <= {})", indices[0], limit),
                              fmt::format("for (uint i = 0; i < {}u; ++i)", limit)};
    return fmt::format("{0} {{ sum = sum * 3u + {1}; {1} = sum; }}\n", heads[below(4)], place);
  }

  static inline std::uint32_t next_seed = 0;
  const std::uint32_t seed_ = next_seed++;
  const testing::ScopedTrace trace_{__FILE__, __LINE__, seed_};
  std::mt19937 random_{seed_};
  const device::Device device_ = or_throw(device::Device::open());
};

TEST_F(Robust, GivesWhatClampsInTheSourceGive) {
  for (int program = 0; program < 8; ++program) {
    std::string body = R"(
struct Item { uint x; uint y[3]; };
layout(constant_id = 0) const int kLength = 3;
layout(binding = 0) buffer Data { uint k[8]; uint total; uint fixed_[5]; uvec4 grid[2]; Item rest[]; };
shared uint group[kLength];
void main() {
  uint i = k[0], sum = 1u, local[6] = uint[](1u, 2u, 3u, 4u, 5u, 6u);
  uvec3 lanes = uvec3(7, 8, 9);
  for (int j = 0; j < kLength; ++j) group[j] = j;
)";
    for (int i = 0; i < 12; ++i) body += statement();
    // Once unrolled, this is a constant that is out of range.
    body += "for (uint j = 0; j < 2u; ++j) sum += local[AT(j + 5u, 6)];\ntotal = sum; }";
    const Words plain = compile_glsl("#version 450\n#define AT(x, n) x\n" + body);
    const Words model = compile_glsl("#version 450\n#define AT(x, n) min(x, n - 1u)\n" + body);
    const Words robust = build(plain, {.robust_buffer_access = true},
                               {.level = program % 4 == 0 ? Level::None : Level::Speed});
    Words buffer(24 + 4 * (1 + below(6)));
    for (std::uint32_t& word : buffer) word = wild(6);
    ASSERT_EQ(or_throw(device_.run_compute(robust, buffer)),
              or_throw(device_.run_compute(model, buffer)))
        << body;
  }
}

struct ImageCase {
  const char* declaration;
  /// Of `ivec4 p`, whose last lane is the level or the sample.
  const char* access;
  VkDescriptorType type;
  VkImageViewType view;
  bool has_rows;
  std::uint32_t layers = 1;
  std::uint32_t levels = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  /// That of `access`, in x.
  std::uint32_t offset = 0;
};

constexpr VkDescriptorType kSampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr VkDescriptorType kStorage = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
constexpr auto kImageCases = std::to_array<ImageCase>({
    {"usampler1D", "texelFetch(t, p.x, p.w).x", kSampled, VK_IMAGE_VIEW_TYPE_1D, false, 1, 3},
    {"usampler2DArray", "texelFetchOffset(t, p.xyz, p.w, ivec2(2, 0)).x", kSampled,
     VK_IMAGE_VIEW_TYPE_2D_ARRAY, true, 3, 2, VK_SAMPLE_COUNT_1_BIT, 2},
    {"usampler2DMS", "texelFetch(t, p.xy, p.w).x", kSampled, VK_IMAGE_VIEW_TYPE_2D, true, 1, 1,
     VK_SAMPLE_COUNT_4_BIT},
    {"uimageCube", "imageLoad(t, p.xyz).x", kStorage, VK_IMAGE_VIEW_TYPE_CUBE, true, 6},
    {"uimageCubeArray", "imageAtomicOr(t, p.xyz, 1u)", kStorage, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
     true, 12},
    {"uimageBuffer", "imageLoad(t, p.x).x", VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, {}, false},
});

// Lavapipe gives zero outside an image by itself. So a guard is seen by what it lets through once
// the access has become a constant.
void make_accesses_constant(Editor& editor, Editor::Value value) {
  constexpr std::array kFetchReadAndAtomicOr = {95U, 98U, 241U};
  const SinterInstruction inst = editor.inspect(value);
  if (std::ranges::count(kFetchReadAndAtomicOr, inst.opcode) != 0)
    editor.replace(editor.constant(inst.type, 1));
}

TEST_F(Robust, ReachesOnlyTheTexelsThatThereAre) {
  constexpr std::uint32_t kPoints = 256;
  for (const ImageCase& image : kImageCases) {
    const bool is_buffer = image.type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    const std::uint32_t width = 4 + below(9);
    const std::uint32_t height = image.layers % 6 == 0 ? width : image.has_rows ? 2 + below(9) : 1;
    const device::ImageShape shape = {
        image.view, {width, height, 1}, image.layers, image.levels, image.samples};
    const std::size_t bytes = image.samples == VK_SAMPLE_COUNT_1_BIT ? 4 * shape.texels() : 0;
    const std::uint32_t lasts = std::max<std::uint32_t>(image.levels, image.samples);
    Words points;
    Words inside;
    for (std::uint32_t i = 0; i < kPoints; ++i) {
      const std::array p = {wild(width), image.has_rows ? wild(height) : 0,
                            image.layers > 1 ? wild(image.layers) : 0, lasts > 1 ? wild(lasts) : 0};
      const VkExtent3D extent = shape.level_extent(p[3] < image.levels ? p[3] : 0);
      const bool is_inside = p[0] + image.offset < extent.width && p[1] < extent.height &&
                             p[2] < image.layers && p[3] < lasts;
      points.insert(points.end(), p.begin(), p.end());
      inside.insert(inside.end(), 4, is_inside ? 1 : 0);
    }

    const Words input = compile_glsl(
        fmt::format("#version 450\nlayout(binding = 0) buffer Data {{ ivec4 points[]; }};\n"
                    "layout(binding = 1{}) uniform {} t;\nvoid main() {{ uint i = gl_WorkGroupID.x;"
                    "ivec4 p = points[i]; points[i] = ivec4({}); }}",
                    image.type == kSampled ? "" : ", r32ui", image.declaration, image.access));
    device::Rig rig(
        device_.context(),
        {.resources = {{.bytes = 4 * points.size(), .read_back = true},
                       {bytes, VK_FORMAT_R32_UINT,
                        is_buffer ? std::nullopt : std::optional(shape)}},
         .descriptors = {
             {0, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_SHADER_STAGE_COMPUTE_BIT, {0}},
             {0, 1, image.type, VK_SHADER_STAGE_COMPUTE_BIT, {1}}}});
    const auto run = [&](const Words& shader) {
      const std::span given = as_bytes(points);
      device::Inputs inputs = {{{given.begin(), given.end()}, device::Bytes(bytes)}};
      for (std::size_t i = 0; i < bytes; ++i) inputs.resources[1][i] = std::byte(i % 251 | 1);
      const device::Launch launch = {rig.compile({{{VK_SHADER_STAGE_COMPUTE_BIT, shader}}}),
                                     {{kPoints, 1, 1}}};
      Words words(points.size());
      std::memcpy(words.data(), rig.run(inputs, {&launch, 1})[0].data(), given.size());
      return words;
    };
    const PipelineState state = {.robust_buffer_access = is_buffer,
                                 .robust_image_access = !is_buffer};
    EXPECT_EQ(run(build(input, state, {.custom_passes = {{"constant", make_accesses_constant}}})),
              inside)
        << image.access;
    if (bytes == 0) continue;
    Words texels = run(input);
    // An atomic's result outside the image is undefined even with the device's feature.
    for (std::size_t i = 0; i < texels.size(); ++i) texels[i] *= inside[i];
    EXPECT_EQ(run(build(input, state, {})), texels) << image.access;
  }
}

TEST(RobustRefusal, NamesWhatHasNoKnownEnd) {
  const std::string state = R"({"robustBufferAccess": true})";
  EXPECT_THAT(lowered(R"(#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) buffer B { uint x; } b[];
void main() { b[gl_WorkGroupID.x].x = 1; })",
                      state, "comp")
                  .error,
              HasSubstr("an array of descriptors"));
  EXPECT_THAT(lowered(R"(#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer B { uint x; };
layout(push_constant) uniform P { B b; };
void main() { b.x = 1; })",
                      state, "comp")
                  .error,
              HasSubstr("reached by its address"));
}

TEST(RobustRefusal, TrustsARawChainOnlyIfTheDeviceChecksIt) {
  if (spirv_tools_year() < 2025) GTEST_SKIP() << "it needs newer tools";
  const auto error_with = [](const char* flag) {
    return lowered(assemble(fmt::format(R"(OpCapability Shader
OpCapability RawAccessChainsNV
OpExtension "SPV_NV_raw_access_chains"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %data
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%uint = OpTypeInt 32 0
%eight = OpConstant %uint 8
%zero = OpConstant %uint 0
%Data = OpTypeStruct %uint
%ToData = OpTypePointer StorageBuffer %Data
%ToWord = OpTypePointer StorageBuffer %uint
%data = OpVariable %ToData StorageBuffer
%void = OpTypeVoid
%Main = OpTypeFunction %void
%main = OpFunction %void None %Main
%start = OpLabel
%word = OpRawAccessChainNV %ToWord %data %eight %eight %zero {}
OpStore %word %eight Aligned 4
OpReturn
OpFunctionEnd)",
                                        flag)),
                   R"({"robustBufferAccess": true})")
        .error;
  };
  EXPECT_EQ(error_with("RobustnessPerElementNV"), "");
  EXPECT_THAT(error_with(""), HasSubstr("pointer arithmetic"));
}

}  // namespace
}  // namespace sinter::test
