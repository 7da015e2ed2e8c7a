// Spellings that mean the same, and messages that name the key and the cause.
#include "tests/lower/lowered.hpp"

namespace sinter::test {
namespace {

TEST(StateFile, TakesEverySpelling) {
  const std::string clean =
      lowered(kColor, attachment(blending("R8G8B8A8_UNORM", "SRC_ALPHA", "ONE", "MULTIPLY") +
                                 R"(, "colorWriteMask": "RB")"))
          .text;
  ASSERT_THAT(clean, HasSubstr("ImageRead"));
  for (const std::string& fields :
       {blending("VK_FORMAT_R8G8B8A8_UNORM", "VK_BLEND_FACTOR_SRC_ALPHA", "one",
                 "VK_BLEND_OP_MULTIPLY_EXT"),
        blending("vk_format_r8g8b8a8_Unorm", "src_alpha", "One", "multiply_ext")}) {
    for (const char* mask : {R"("br")", "5", R"(["R", "vk_color_component_b_bit"])",
                             R"("VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_B_BIT")"}) {
      const std::string json = attachment(fields + R"(, "colorWriteMask": )" + mask);
      EXPECT_EQ(lowered(kColor, json).text, clean) << json;
      EXPECT_EQ(lowered(kColor, "\xEF\xBB\xBF// Saved on Windows\r\n" + json + "\r\n").text, clean);
    }
  }
  const Result<PipelineState> numbers =
      json::parse_state(attachment(R"("format": 44, "blendEnable": 1, "colorBlendOp": 4)",
                                   R"("rasterizationSamples": "VK_SAMPLE_COUNT_4_BIT")"));
  ASSERT_TRUE(numbers);
  EXPECT_EQ(numbers->color_output.attachments[0].value().format,
            state::find_format("B8G8R8A8_UNORM"));
  EXPECT_EQ(numbers->color_output.attachments[0].value().color_blend_op, 4U);
  EXPECT_EQ(numbers->color_output.rasterization_samples, 4U);
}

TEST(StateFile, TakesVulkansOwnKeys) {
  const auto printed = [](const std::string& text) {
    const Result<PipelineState> state = json::parse_state(text);
    return state ? json::print(*state) : text + ": " + state.error().message;
  };
  EXPECT_EQ(printed(R"({"sType": 26, "pNext": null, "flags": 0, "pSampleMask": [15],
      "attachmentCount": 1, "pAttachments": [{"format": "R8_UNORM"}], "pColorWriteEnables": [1],
      "pVertexAttributeDescriptions": [{"location": 1, "format": 9, "binding": 2, "offset": 4}]})"),
            printed(R"({"attachments": [{"format": "R8_UNORM"}], "colorWriteEnables": [1],
      "vertexAttributes": [{"location": 1, "format": 9}]})"));
  const std::string start = R"({"rasterizationSamples": 4, "sampleShadingEnable": )";
  EXPECT_EQ(printed(start + R"(true, "minSampleShading": 1})"), printed(start + "true}"));
  EXPECT_EQ(printed(start + R"(true, "minSampleShading": 0.25})"), printed(start + "false}"));
}

TEST(StateFile, NamesTheKeyAndTheCause) {
  const std::string unorm = R"("format": "R8G8B8A8_UNORM", )";
  const std::string add = blending("R8G8B8A8_UNORM", "ONE", "ONE");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "not JSON in UTF-8"},
      {std::string("\xFF\xFE{\0}\0", 6), "not JSON in UTF-8"},
      {"[]", "the file must be an object"},
      {std::string(100, '['), "nests too deeply"},
      {R"({"logicOp": "OR", "logicOp": "AND"})", "logicOp: is given twice"},
      {R"({"atachments": []})",
       "atachments: is an unknown key; here there are $schema, attachments"},
      {attachment(R"("formt": "R8_UNORM")"), "attachments[0].formt: is an unknown key"},
      {attachment(R"("blendEnable": true)"), "attachments[0].format: is missing"},
      {attachment(R"("format": "R5G6B5_UNORM")"),
       "is not a VkFormat that Sinter knows; try R5G6B5_UNORM_PACK16"},
      {attachment(R"("format": 126)"),
       "attachments[0].format: VkFormat 126 is not a colour format"},
      {attachment(R"("format": "R8_USCALED")"), "attachments[0].format: R8_USCALED is SCALED"},
      {attachment(R"("format": "R32_UNORM")"), "attachments[0].format: Vulkan has no R32_UNORM"},
      {attachment(R"("format": "R8_UINT")"),
       "attachments[0].format: R8_UINT does not suit the float output at Location 0"},
      {attachment(unorm + R"("viewFormat": "R32_SINT")"),
       "attachments[0].viewFormat: R32_SINT is not a UINT"},
      {attachment(unorm + R"("viewFormat": "R16_UINT")"), "viewFormat: R16_UINT is smaller than"},
      {attachment(unorm + R"("viewFormat": "R32G32_UINT")"),
       "viewFormat: R32G32_UINT is larger than"},
      {attachment(unorm + R"("blendEnable": "yes")"),
       "attachments[0].blendEnable: must be true or false"},
      {attachment(unorm + R"("colorWriteMask": "RGX")"),
       "attachments[0].colorWriteMask: \"RGX\" is not made of"},
      {attachment(unorm + R"("colorWriteMask": 16)"), "attachments[0].colorWriteMask: 16 is not"},
      {attachment(blending("R8_UNORM", "ALPHA", "ONE")),
       "attachments[0].srcColorBlendFactor: \"ALPHA\" is not a VkBlendFactor"},
      {attachment(unorm + R"("blendEnable": true, "dstAlphaBlendFactor": 19)"),
       "dstAlphaBlendFactor: 19 is not"},
      {attachment(unorm + R"("blendEnable": true, "colorBlendOp": "SCREEN")"),
       "attachments[0].alphaBlendOp: must equal colorBlendOp"},
      {attachment(unorm + R"("blendEnable": true, "colorBlendOp": "MAX")"),
       "attachments[0].destination: is missing"},
      {attachment(unorm + R"("viewFormat": "R32_UINT", "colorWriteMask": "R")"),
       "attachments[0].destination: is missing"},
      {attachment(unorm + R"("destination": {"read": "fetch", "binding": 0})"),
       "try inputAttachment, storageImage, sampledCopy"},
      {attachment(R"("format": "R8_SRGB", "destination": {"read": "storageImage", "binding": 0})"),
       "cannot be sRGB"},
      {attachment(unorm + R"("destination": {"read": "sampledCopy", "set": -1, "binding": 0})"),
       "destination.set: must be a whole number"},
      {attachment(unorm + R"("destination": {"read": "sampledCopy", "binding": 1})"),
       "attachments[0].destination.binding: set 0, binding 1 is taken by earlier in the fragment "
       "stage"},
      {attachment(
           unorm +
           R"("destination": {"read": "inputAttachment", "binding": 2, "inputAttachmentIndex": 0})"),
       "attachments[0].destination.inputAttachmentIndex: 0 is taken"},
      {attachment(add + "}, {" + add),
       "attachments[1].destination.binding: set 3, binding 0 is taken by attachments[0]"},
      {R"({"attachments": [null, null, null, null, null, null, null, null, null]})",
       "attachments: has more than 8"},
      {R"({"attachments": [null, {"format": 9}], "colorWriteEnables": [true]})",
       "colorWriteEnables: has nothing for attachments[1]"},
      {R"({"flipY": true})", "the framebuffer's height"},
      {R"({"vertexAttributes": [null]})", "vertexAttributes[0]: must be an object"},
      {R"({"clipping": {"enableMask": 5, "planes": [[1, 0, 0, 0]]}})",
       "clipping.planes: has 1 planes, but clipping.enableMask needs 3"},
      {R"({"rasterizationSamples": 3})", "rasterizationSamples: must be 1, 2, 4"},
      {R"({"blendConstants": [1, 2, 3]})", "blendConstants: must have four numbers"},
      {R"({"blendConstants": [1, 2, 3, 1e99]})", "blendConstants[3]: must be a number that fits"},
      {R"({"blendConstants": {"offset": 0}})", "blendConstants.from: is missing"},
      {R"({"blendConstants": {"from": "pushConstant", "binding": 0}})",
       "blendConstants.binding: is an unknown key"},
      {R"({"alphaTest": {"reference": 1}})", "alphaTest.compareOp: is missing"},
  };
  const Words input = compile_glsl(
      "#version 450\nlayout(input_attachment_index = 0, binding = 1) uniform subpassInput "
      "earlier;" +
          kColor,
      "frag");
  for (const auto& [json, message] : cases)
    EXPECT_THAT(lowered(input, json).error, HasSubstr(message)) << json;
}

TEST(StateFile, RefusesVertexFormatsThatDoNotSuit) {
  const std::string glsl = "layout(location = 0) in vec4 p; void main() { gl_Position = p; }";
  const auto error = [&](const std::string& list) {
    return lowered(glsl, R"({"vertexAttributes": [)" + list + "]}", "vert").error;
  };
  const std::string good = R"({"location": 0, "format": "R32G32_SNORM"})";
  EXPECT_EQ(error(good), "");
  EXPECT_THAT(error(good + "," + good),
              HasSubstr("vertexAttributes[1].location: Location 0 is given twice"));
  EXPECT_THAT(
      error(R"({"location": 0, "format": "R8_SINT"})"),
      HasSubstr("vertexAttributes[0].format: R8_SINT does not suit the 32-bit float input"));
}

}  // namespace
}  // namespace sinter::test
