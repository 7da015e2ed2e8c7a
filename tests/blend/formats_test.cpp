// Format conversion, through integer views and vertex attributes.
#include <bit>
#include <cmath>

#include "tests/blend/conversion.hpp"
#include "tests/blend/fixture.hpp"

namespace sinter::test::blend {
namespace {

constexpr std::uint32_t kCount = 4096;
constexpr const char* kSmallFloats = "B10G11R11_UFLOAT_PACK32";
constexpr const char* kSharedExponent = "E5B9G9R9_UFLOAT_PACK32";

class Conversion : public OnDriver {
 protected:
  static Texel encoded(const char* name, const Colour& colour) {
    const Format& view = *application().views_for(format_named(name), 1).at(0);
    return stored_bits(output({through(view.name, plain(name))}), colour);
  }

  Tally tally;
};

Texel words_of(const Colour& colour) { return to_words(format_named(kFloat), colour); }

device::Bytes bytes_of(const std::vector<Texel>& attributes) {
  const auto bytes = std::as_bytes(std::span(attributes));
  return {bytes.begin(), bytes.end()};
}

TEST(FormatNames, HaveVulkansValues) {
  for (const std::string& name : state::format_names()) {
    EXPECT_EQ(state::find_format(name), format_named(name).id) << name;
  }
}

TEST_F(Conversion, EveryFormatIsReadAsAVertexAttribute) {
  EXPECT_EQ(sweep_vertex_formats(application(), kCount, tally), "");
  EXPECT_EQ(tally.counts["formats read as vertex attributes"], state::format_names().size());
}

TEST_F(Conversion, EveryColourFormatIsWrittenThroughAView) {
  EXPECT_EQ(sweep_encoding(application(), kCount, tally), "");
  EXPECT_GT(tally.counts["formats written through a view"], 25U);
}

TEST_F(Conversion, EveryColourFormatIsReadThroughAView) {
  EXPECT_EQ(sweep_decoding(application(), kCount, tally), "");
  EXPECT_GT(tally.counts["formats read through a view"], 25U);
}

TEST_F(Conversion, ZeroAndOneAreExactAndMinusOneIsSymmetric) {
  EXPECT_EQ(encoded(kSnorm, {-1, 0, 1, -7}), (Texel{0x81, 0, 0x7f, 0x81}));
  EXPECT_EQ(encoded("R32G32B32A32_UNORM", {0, 1, 2, -1}), (Texel{0, ~0U, ~0U, 0}));
  EXPECT_EQ(encoded("R32G32B32A32_SNORM", {-1, 0, 1, 2}),
            (Texel{0x80000001, 0, 0x7fffffff, 0x7fffffff}));
}

TEST_F(Conversion, AnIntegerOutOfRangeIsClampedAndSparesItsNeighbours) {
  EXPECT_EQ(encoded("R8G8B8A8_UINT", {256, 2, 70000, 4}), (Texel{255, 2, 255, 4}));
  EXPECT_EQ(encoded("R8G8B8A8_SINT", {-129, 2, 128, -4}), (Texel{0x80, 2, 0x7f, 0xfc}));
}

TEST_F(Conversion, NanBecomesZeroInANormalisedFormat) {
  EXPECT_EQ(encoded(kSnorm, {NAN, -NAN, INFINITY, -INFINITY}), (Texel{0, 0, 0x7f, 0x81}));
  EXPECT_EQ(encoded(kSrgb, {NAN, -NAN, INFINITY, NAN}), (Texel{0, 0, 0xff, 0}));
}

TEST_F(Conversion, SrgbHasALinearFootAndALinearAlpha) {
  EXPECT_EQ(encoded(kSrgb, {0.0009, 0.2, 1, 0.2}), (Texel{3, 124, 255, 51}));
}

TEST_F(Conversion, SmallFloatsDropNegativesAndKeepInfinityAndNan) {
  EXPECT_EQ(encoded(kSmallFloats, {1, 1, 1}), (Texel{0x3c0, 0x3c0, 0x1e0}));
  EXPECT_EQ(encoded(kSmallFloats, {-1, -INFINITY, INFINITY}), (Texel{0, 0, 0x3e0}));
  const Colour nans = format_named(kSmallFloats).decode(encoded(kSmallFloats, {NAN, -NAN, NAN}));
  EXPECT_TRUE(std::isnan(nans[0]) && std::isnan(nans[1]) && std::isnan(nans[2]));
}

TEST_F(Conversion, SharedExponentZeroesNanBeforeItClamps) {
  EXPECT_EQ(encoded(kSharedExponent, {1, 1, 1}), (Texel{256, 256, 256, 16}));
  EXPECT_EQ(encoded(kSharedExponent, {NAN, 1, -NAN}), (Texel{0, 256, 0, 16}));
  EXPECT_EQ(encoded(kSharedExponent, {INFINITY, 1e9, -1}), (Texel{511, 511, 0, 31}));
}

TEST_F(Conversion, RoundingCanRaiseTheSharedExponent) {
  EXPECT_EQ(encoded(kSharedExponent, {1.9995, 1, 0}), (Texel{256, 128, 0, 17}));
}

TEST_F(Conversion, VertexInputsOfAnyShapeAndViewsOfAnySize) {
  const std::vector<state::VertexAttribute> attributes = {
      {0, VK_FORMAT_B8G8R8_USCALED, VK_FORMAT_R32_UINT},
      {1, VK_FORMAT_R16G16B16_SSCALED, VK_FORMAT_R16G16B16A16_UINT},
      {2, VK_FORMAT_A2R10G10B10_SSCALED_PACK32, VK_FORMAT_R8G8B8A8_UINT},
      {3, VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_R32G32B32A32_UINT},
      {4, VK_FORMAT_R8G8_USCALED},
      {5, VK_FORMAT_R8G8_SSCALED},
      {6, VK_FORMAT_R8_SINT}};
  const std::string inputs = R"(
    layout(location = 0) in vec4 longer;
    layout(location = 1) in vec2 shorter;
    layout(location = 2, component = 3) in float alpha;
    layout(location = 2) in vec3 colour;
    layout(location = 3) in vec4 array[1];
    layout(location = 4) in mat2 matrix;
    layout(location = 6) in ivec4 number;
  )";
  const std::vector<std::string> results = {
      "floatBitsToUint(longer)",
      "floatBitsToUint(shorter.xyxy)",
      "floatBitsToUint(vec4(colour, alpha))",
      "floatBitsToUint(array[gl_InstanceIndex])",
      "floatBitsToUint(vec4(matrix[0], matrix[gl_InstanceIndex + 1]))",
      "uvec4(number)"};
  const device::Bytes vertex = bytes_of({{0xaa010203},
                                         {0x0005fffe, 0xaaaa0007},
                                         {0x80100bff},
                                         {0xc0003800, ~0U, ~0U, ~0U},
                                         {0xaaaa0201},
                                         {0xaaaafc03},
                                         {0xaaaaaafe}});
  for (const bool is_optimised : {true, false}) {
    EXPECT_EQ(
        fetch(application(), attributes, inputs, results, vertex, {.is_optimised = is_optimised}),
        (Texels{words_of({1, 2, 3, 1}),
                words_of({-2, 5, -2, 5}),
                words_of({1, 2, -1, -2}),
                words_of({0.5, -2, 0, 1}),
                words_of({1, 2, 3, -4}),
                {0xfffffffe, 0, 0, 1}}));
  }
}

}  // namespace
}  // namespace sinter::test::blend
