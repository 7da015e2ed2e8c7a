// The cull distances and vertex formats that SINTER_LOWER offers.
#include <gmock/gmock.h>

#include <cstring>
#include <numeric>

#include "sinter/state.hpp"
#include "tests/layer/lowered.hpp"

namespace sinter::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using Attributes = std::vector<VkVertexInputAttributeDescription>;

const Setup kOnlyMissing = {.environment = {{"SINTER_LOWER", "missing"}}, .lacking = true};

TEST(CullDistances, AreOfferedAndCullWholePrimitives) {
  Program program(kOnlyMissing);
  VkPhysicalDeviceFeatures features;
  vkGetPhysicalDeviceFeatures(program.physical(), &features);
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(program.physical(), &properties);
  EXPECT_TRUE(features.shaderCullDistance);
  EXPECT_FALSE(features.fillModeNonSolid);
  EXPECT_EQ(properties.limits.maxCullDistances, 8U);

  const auto row = [&](const std::string& distance) {
    Graphics graphics(program.layout(), program.render_pass());
    add_stages(program, graphics, fragment_shader("", kSmallColor),
               vertex_shader("", "gl_CullDistance[0] = " + distance + ";"));
    return program.draw(program.pipeline(graphics.info));
  };
  EXPECT_THAT(row("position.x - 2.5"), Each(Pixel{10, 20, 30, 0}));
  EXPECT_THAT(row("position.x - 3.5"), Each(kBackground));
  EXPECT_THAT(program.report(), ElementsAre(lowered("cull"), lowered("cull")));
}

TEST(CullDistances, StayWithTheDeviceForAWireframe) {
  Program program({.environment = {{"SINTER_LOWER", "cull"}}});
  Graphics graphics(program.layout(), program.render_pass());
  add_stages(program, graphics, fragment_shader("", kSmallColor),
             vertex_shader("", "gl_CullDistance[0] = position.x;"));
  program.pipeline(graphics.info);
  VkPipelineRasterizationStateCreateInfo raster = *graphics.info.pRasterizationState;
  raster.polygonMode = VK_POLYGON_MODE_LINE;
  graphics.info.pRasterizationState = &raster;
  program.pipeline(graphics.info);
  EXPECT_THAT(program.report(), ElementsAre(lowered("cull"), kNotLowered));
}

/// Draws the attribute at Location 0 as a colour. The vertices fill the buffer to its last byte,
/// and the last one provides the colour, so with robust access a fetch that is too wide gives 0.
Pixel fetched(Program& program, const Attributes& attributes, std::uint32_t stride,
              const std::string& type = "vec4", const std::string& colour = "a") {
  std::vector<std::uint8_t> bytes(4 * stride);
  std::iota(bytes.begin(), bytes.end(), 1);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(byte * 37 % 120);
  std::vector<float> words(stride);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  Program::Buffer buffer;
  constexpr VkDescriptorType kAny = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  program.buffer_set(program.set_layout(kAny, VK_SHADER_STAGE_ALL), kAny, words, &buffer);

  Graphics graphics(program.layout(), program.render_pass());
  add_stages(
      program, graphics, fragment_shader("layout(location = 0) in vec4 v;", "color = v;"),
      vertex_shader("layout(location = 0) in " + type + " a; layout(location = 0) out vec4 v;",
                    "v = " + colour + ";"));
  const VkVertexInputBindingDescription binding = {0, stride, VK_VERTEX_INPUT_RATE_INSTANCE};
  const VkPipelineVertexInputStateCreateInfo input = {
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      nullptr,
      0,
      1,
      &binding,
      count_of(attributes),
      attributes.data()};
  graphics.info.pVertexInputState = &input;
  const VkPipeline pipeline = program.pipeline(graphics.info);
  return program.draw([&](VkCommandBuffer commands) {
    const VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(commands, 0, 1, &buffer.handle, &start);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 1, 0, 3);
  })[0];
}

TEST(VertexFormats, AreOfferedByEveryQuery) {
  const Program program({.environment = {{"SINTER_LOWER", "vertex-formats"}}});
  constexpr VkFormat kFormat = VK_FORMAT_R4G4_UNORM_PACK8;
  VkFormatProperties first;
  vkGetPhysicalDeviceFormatProperties(program.physical(), kFormat, &first);
  VkFormatProperties3 third = {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
  VkFormatProperties2 second = {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, &third};
  vkGetPhysicalDeviceFormatProperties2(program.physical(), kFormat, &second);
  EXPECT_TRUE(first.bufferFeatures & second.formatProperties.bufferFeatures & third.bufferFeatures &
              VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT);
  vkGetPhysicalDeviceFormatProperties(program.physical(), VK_FORMAT_D16_UNORM, &first);
  EXPECT_FALSE(first.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT);
  EXPECT_FALSE(program.offers("VK_EXT_vertex_input_dynamic_state"));
}

// The last vertex has the bytes 10, 47 and 84 at a stride of 3.
TEST(VertexFormats, ThreeChannelsEndWithTheBuffer) {
  Program program(kOnlyMissing);
  EXPECT_EQ(fetched(program, {{0, 0, VK_FORMAT_R8G8B8_UNORM, 0}}, 3), (Pixel{10, 47, 84, 255}));
  EXPECT_EQ(fetched(program, {{0, 0, VK_FORMAT_B8G8R8_UINT, 0}}, 3, "uvec4", "vec4(a) / 255"),
            (Pixel{84, 47, 10, 1}));
  EXPECT_EQ(fetched(program, {{0, 0, VK_FORMAT_R8G8_UNORM, 1}}, 3), (Pixel{47, 84, 0, 255}));
  EXPECT_THAT(program.report(),
              ElementsAre(lowered("vertex-formats"), lowered("vertex-formats"), kNotLowered));
}

TEST(VertexFormats, ThreeChannelsWithEveryLocationTaken) {
  Program program(kOnlyMissing);
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(program.physical(), &properties);
  const std::uint32_t count = properties.limits.maxVertexInputAttributes;
  EXPECT_GE(count, 16U);
  VkFormatProperties format;
  vkGetPhysicalDeviceFormatProperties(program.physical(), VK_FORMAT_R8G8B8_UNORM, &format);
  if ((format.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) == 0) {
    // Only a device that has too few Locations to keep half of them back goes without it.
    EXPECT_LT(count, 32U);
    return;
  }
  Attributes attributes;
  for (std::uint32_t i = count; i-- != 0;) attributes.push_back({i, 0, VK_FORMAT_R8G8B8_UNORM, 0});
  EXPECT_EQ(fetched(program, attributes, 3), (Pixel{10, 47, 84, 255}));
}

TEST(VertexFormats, MatchTheDevicesOwn) {
  Program native({.sinter = false});
  Program emulating({.environment = {{"SINTER_LOWER", "vertex-formats"}}, .lacking = true});
  // Lavapipe offers the formats that are packed in 16 bits, but reads them as 0. This is 0x724D.
  EXPECT_EQ(fetched(emulating, {{0, 0, VK_FORMAT_R4G4B4A4_UNORM_PACK16, 4}}, 12),
            (Pixel{0x77, 0x22, 0x44, 0xDD}));
  int compared = 0;
  // A step of 3 takes the numeric types in turn.
  for (int number = VK_FORMAT_R8_USCALED; number <= VK_FORMAT_R16G16B16A16_SFLOAT; number += 3) {
    const auto format = static_cast<VkFormat>(number);
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(native.physical(), format, &properties);
    if ((properties.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) == 0) continue;
    std::string name;
    for (const std::string& each : state::format_names()) {
      if (state::find_format(each) == static_cast<std::uint32_t>(number)) name = each;
    }
    const auto has = [&](const char* part) { return name.find(part) != name.npos; };
    const std::string type = has("_UINT") ? "uvec4" : has("_SINT") ? "ivec4" : "vec4";
    const std::string colour = has("NORM") ? "abs(a)" : "mod(floor(vec4(a)), 251) / 255";
    EXPECT_EQ(fetched(emulating, {{0, 0, format, 4}}, 12, type, colour),
              fetched(native, {{0, 0, format, 4}}, 12, type, colour))
        << name;
    ++compared;
  }
  EXPECT_GE(compared, 15);
}

}  // namespace
}  // namespace sinter::test
