// Where blend constants and the like come from, beside what the shader already has.
#include "tests/lower/lowered.hpp"

namespace sinter::test {
namespace {

const std::string kBlock = R"( { float scale; int mode; vec4 tint; layout(row_major) mat4 turn;
  layout(offset = 112) vec3 tail[2]; } own;
layout(constant_id = 7) const float kGain = 2;
layout(location = 0) out vec4 c;
void main() { c = own.turn * own.tint * own.scale * kGain; })";
const std::string kPushed = "layout(push_constant) uniform Own" + kBlock;
const std::string kBuffer = "layout(set = 1, binding = 2) uniform Own" + kBlock;

Lowered with_constants(const std::string& glsl, const std::string& value) {
  return lowered(glsl, attachment(blending("R32G32B32A32_SFLOAT", "CONSTANT_COLOR", "ZERO"),
                                  R"("blendConstants": )" + value));
}

std::string pushed(int offset) {
  return R"({"from": "pushConstant", "offset": )" + std::to_string(offset) + "}";
}

std::vector<std::uint32_t> offsets(const Reflection& module, reflection::TypeIndex block) {
  std::vector<std::uint32_t> found;
  for (const reflection::Member& member : module.types[block].members)
    found.push_back(member.offset);
  return found;
}

std::vector<std::uint32_t> pushed_offsets(const Lowered& result) {
  EXPECT_EQ(result.error, "");
  return offsets(result.reflection, result.reflection.entry_points.at(0).push_constants.value());
}

using testing::ElementsAre;

TEST(Values, MakeABlockWhereThereIsNone) {
  const Lowered result = with_constants(kColor, pushed(32));
  EXPECT_THAT(pushed_offsets(result), ElementsAre(32));
  EXPECT_EQ(result.duty("blendConstants"),
            "4 floats in push constants, at byte 32, for the fragment stage");
}

TEST(Values, ExtendTheShadersBlockInAGapOrAtItsEnd) {
  EXPECT_THAT(pushed_offsets(with_constants(kPushed, pushed(96))),
              ElementsAre(0, 4, 16, 32, 112, 96));
  EXPECT_THAT(pushed_offsets(with_constants(kPushed, pushed(144))),
              ElementsAre(0, 4, 16, 32, 112, 144));
  const Lowered result = with_constants(
      kBuffer, R"({"from": "uniformBuffer", "set": 1, "binding": 2, "offset": 144})");
  ASSERT_EQ(result.reflection.bindings.size(), 1U);
  EXPECT_EQ(result.reflection.bindings[0].name, "own");
  EXPECT_THAT(offsets(result.reflection, result.reflection.bindings[0].type),
              ElementsAre(0, 4, 16, 32, 112, 144));
}

TEST(Values, ReadTheMemberThatIsThere) {
  EXPECT_THAT(pushed_offsets(with_constants(kPushed, pushed(16))), ElementsAre(0, 4, 16, 32, 112));
  // The second row of a row-major matrix is lane 1 of each column.
  const Lowered row =
      with_constants(kBuffer, R"({"from": "uniformBuffer", "set": 1, "binding": 2, "offset": 48})");
  for (const char* path : {"%own 3u 0u 1u", "%own 3u 1u 1u", "%own 3u 2u 1u", "%own 3u 3u 1u"}) {
    EXPECT_THAT(row.text, HasSubstr(path));
  }
}

TEST(Values, ReadRawWords) {
  const Lowered result =
      with_constants("layout(binding = 0) uniform Raw { uvec4 words[4]; } raw;" + kColor,
                     R"({"from": "uniformBuffer", "binding": 0, "offset": 32})");
  EXPECT_THAT(result.text, HasSubstr("%raw 0u 2u 3u"));
}

TEST(Values, RefuseBytesThatAreSomethingElse) {
  EXPECT_THAT(with_constants(kPushed, pushed(0)).error,
              HasSubstr("blendConstants: bytes 0 to 15 must be all free"));
  EXPECT_THAT(with_constants(kPushed, pushed(128)).error, HasSubstr("bytes 128 to 143"));
  EXPECT_THAT(with_constants(kPushed, pushed(100)).error, HasSubstr("multiple of 16"));
  EXPECT_THAT(with_constants("layout(binding = 4) uniform sampler2D map;" + kColor,
                             R"({"from": "uniformBuffer", "binding": 4})")
                  .error,
              HasSubstr("blendConstants: set 0, binding 4 is taken by map"));
}

TEST(Values, TakeConsecutiveFreeSpecialisationConstants) {
  const Lowered result = with_constants(
      kPushed, R"({"from": "specializationConstant", "constantID": 8, "values": [1, 0, 0, 2]})");
  ASSERT_EQ(result.reflection.spec_constants.size(), 5U);
  EXPECT_EQ(result.reflection.spec_constants[4].id, 11U);
  EXPECT_EQ(result.reflection.spec_constants[4].default_value, 0x40000000U);
  EXPECT_THAT(
      with_constants(kPushed, R"({"from": "specializationConstant", "constantID": 5})").error,
      HasSubstr("blendConstants: specialisation constant 7 is taken"));
}

Lowered with_compare_op(const std::string& glsl, const std::string& place) {
  return lowered(glsl, R"({"alphaTest": {"reference": 0.5, "compareOp": {)" + place + "}}}");
}

TEST(Integers, AreBitsOfAWordThatIsThereOrIsAdded) {
  const std::string place = R"("from": "pushConstant", "firstBit": 5, "bitCount": 3, "offset": )";
  const Lowered own = with_compare_op(kPushed, place + "4");
  EXPECT_THAT(pushed_offsets(own), ElementsAre(0, 4, 16, 32, 112));
  EXPECT_EQ(own.duty("alphaTest.compareOp"),
            "3 bits from bit 5 of the word in push constants, at byte 4, for the fragment stage");
  EXPECT_THAT(pushed_offsets(with_compare_op(kPushed, place + "8")),
              ElementsAre(0, 4, 16, 32, 112, 8));
  EXPECT_THAT(with_compare_op(kPushed, place + "0").error,
              HasSubstr("alphaTest.compareOp: bytes 0 to 3 must be all free or one integer"));
}

/// With the op in the word at `offset` of push constants that have `members`, one of them `word`.
Lowered beside(const std::string& members, int offset) {
  return with_compare_op(R"(
struct Small { uint a; };
struct Wide { dvec3 a; };
struct Outer { Wide wide[2]; float b; };
layout(push_constant) uniform Own { )" +
                             members + R"( } own;
layout(location = 0) out vec4 c;
void main() { c = vec4(own.word); })",
                         R"("from": "pushConstant", "offset": )" + std::to_string(offset));
}

TEST(Integers, MayFollowAStructButNotLieInItsPadding) {
  EXPECT_THAT(pushed_offsets(beside("Small small; uint word;", 4)), ElementsAre(0, 4));
  EXPECT_THAT(beside("uint word; Outer outer;", 112).error, HasSubstr("bytes 112 to 115"));
  EXPECT_THAT(pushed_offsets(beside("uint word; Outer outer;", 128)), ElementsAre(0, 32, 128));
}

TEST(Integers, AreLoadedWithEveryBit) {
  const Lowered result = beside("mediump int word; mediump int other;", 0);
  EXPECT_THAT(result.text, HasSubstr("word: i32 @Offset"));
  EXPECT_THAT(result.text, HasSubstr("other: i32 @RelaxedPrecision"));
}

TEST(Integers, KeepTheirDefaultsInTheirBits) {
  const std::string place =
      R"("from": "specializationConstant", "constantID": 2, "value": "GREATER", )";
  EXPECT_EQ(with_compare_op(kColor, place + R"("firstBit": 4)")
                .reflection.spec_constants.at(0)
                .default_value,
            0x40U);
  EXPECT_THAT(with_compare_op(kColor, place + R"("bitCount": 2)").error,
              HasSubstr("alphaTest.compareOp: the default, 4, needs more than 2 bits"));
  EXPECT_THAT(with_compare_op(kColor, place + R"("firstBit": 30, "bitCount": 3)").error,
              HasSubstr("must lie within the 32 bits"));
}

}  // namespace
}  // namespace sinter::test
