// What run-time state and swizzles ask of the application, and what they refuse.
#include "tests/lower/lowered.hpp"

namespace sinter::test {
namespace {

const std::string kWord = R"({"from": "pushConstant"})";

std::string on_device(const std::string& format, const std::string& swizzle,
                      const std::string& source, const std::string& op = "ADD") {
  const std::string fields = blending(format, source, "ONE", op);
  return fields.substr(0, fields.find(kInput)) + R"("blendOnDevice": true, "swizzle": ")" +
         swizzle + '"';
}

TEST(RunTime, AsksOnlyForWhatCanMatter) {
  const std::string fields = std::string(R"("format": "R16_SFLOAT", "colorWriteMask": )")
                                 .append(kWord)
                                 .append(R"(, "colorBlendOp": )")
                                 .append(kWord);
  const Lowered result = lowered(
      kColor, attachment(fields + ", " + kInput,
                         std::string(R"("logicOpEnable": true, "logicOp": )").append(kWord)));
  EXPECT_THAT(result.duty("attachments[0].colorWriteMask"), HasSubstr("32 bits from bit 0"));
  EXPECT_EQ(result.duty("attachments[0].colorBlendOp"), "none");
  EXPECT_EQ(result.duty("logicOp"), "none");
  EXPECT_EQ(result.duty("pAttachments[0].colorWriteMask"), "RGBA");
  EXPECT_EQ(result.duty("logicOpEnable"), "VK_FALSE");
  EXPECT_THAT(
      lowered(kColor, attachment(fields)).error,
      HasSubstr("destination: is missing, but attachments[0].colorWriteMask comes at run time"));
}

TEST(RunTime, KeysThatShareBitsMustShareTheirDefault) {
  const auto with_alpha = [](const std::string& factor) {
    const std::string place = R"({"from": "specializationConstant", "constantID": 1, "value": ")";
    return lowered(
        kColor,
        attachment(kInput + R"(, "format": 37, "blendEnable": true, "srcColorBlendFactor": )" +
                   place + R"(ONE"}, "srcAlphaBlendFactor": )" + place + factor + "\"}"));
  };
  EXPECT_EQ(with_alpha("ONE").reflection.spec_constants.size(), 1U);
  EXPECT_THAT(with_alpha("ZERO").error,
              HasSubstr("srcAlphaBlendFactor: another key has another default"));
}

TEST(RunTime, SurvivesBeingWrittenAsJson) {
  const std::string text = attachment(
      kInput +
          R"(, "format": 37, "swizzle": "bgr1", "blendEnable": {"from": "uniformBuffer", "binding": 2, "offset": 8, "firstBit": 3},
      "colorBlendOp": {"from": "specializationConstant", "constantID": 1, "value": "SCREEN"}, "alphaBlendOp": )" +
          kWord,
      R"("advancedBlendOps": ["SCREEN"])");
  const Lowered result = lowered(kColor, text);
  ASSERT_EQ(result.error, "");
  EXPECT_EQ(lowered(kColor, json::print(*json::parse_state(text))).text, result.text);
}

TEST(Swizzle, TheDeviceGetsItsStateInTheOrderOfTheChannels) {
  const Lowered bgra =
      lowered(kColor, attachment(on_device("R8G8B8A8_UNORM", "BGRA", "CONSTANT_COLOR") +
                                 R"(, "colorWriteMask": "RA")"));
  EXPECT_EQ(bgra.duty("pAttachments[0].colorWriteMask"), "BA");
  EXPECT_EQ(bgra.duty("the order of blendConstants"), "BGRA");
  EXPECT_EQ(bgra.duty("pAttachments[0].blendEnable"), "none");
  EXPECT_EQ(bgra.duty("pAttachments[0].srcColorBlendFactor"), "none");
  const Lowered alpha = lowered(kColor, attachment(on_device("R8_UNORM", "000R", "DST_ALPHA")));
  EXPECT_EQ(alpha.duty("pAttachments[0].srcColorBlendFactor"), "VkBlendFactor 4");
  EXPECT_EQ(alpha.duty("the order of blendConstants"), "none");
  const Lowered padded =
      lowered(kColor, attachment(on_device("R8G8B8A8_UNORM", "RGB1", "DST_ALPHA")));
  EXPECT_EQ(padded.duty("pAttachments[0].srcColorBlendFactor"), "VkBlendFactor 1");
}

TEST(Swizzle, RefusesWhatCannotBeRight) {
  const std::string bgra = on_device("R8G8B8A8_UNORM", "BGRA", "CONSTANT_COLOR");
  const auto both = [&](const std::string& second, const std::string& rest) {
    return attachment(bgra + "}, {" + second, rest);
  };
  for (const auto& [json, message] : std::vector<std::pair<std::string, std::string>>{
           {attachment(on_device("R8G8_UNORM", "RRRG", "DST_ALPHA")),
            "attachments[0].srcColorBlendFactor: no state of the device"},
           {attachment(on_device("R8G8B8A8_UNORM", "BGRA", "ONE", "HSL_HUE")),
            "colorBlendOp: no state of the device"},
           {attachment(on_device("R8_UNORM", "000R", "ONE", "SCREEN")),
            "colorBlendOp: no state of the device"},
           {both(on_device("R8G8B8A8_UNORM", "RGBA", "CONSTANT_COLOR"), ""),
            "no state of the device"},
           {both(R"("format": 37)", R"("logicOpEnable": true)"),
            "blendOnDevice: a pipeline has one logicOpEnable"},
           {attachment(bgra + ", " + kInput), "blendOnDevice: cannot go with"},
           {attachment(bgra + R"(, "colorWriteMask": )" + kWord), "colorWriteMask: must be fixed"},
           {attachment(R"("format": 37, "swizzle": "BGR")"), "swizzle: \"BGR\" is not four of"},
           {attachment(R"("format": 37, "swizzle": {"a": 7})"),
            "swizzle: 7 is not a VkComponentSwizzle"},
           {attachment(R"("format": 123, "swizzle": "RRR1")"), "swizzle: must read R, G and B"}}) {
    EXPECT_THAT(lowered(kColor, json).error, HasSubstr(message)) << json;
  }
  EXPECT_THAT(lowered("layout(location = 0) out vec4 a; layout(location = 1) out vec4 b; void "
                      "main() { a = b = vec4(1); }",
                      attachment(bgra))
                  .error,
              HasSubstr("blendConstants: the device needs them in another order"));
}

}  // namespace
}  // namespace sinter::test
