// State that comes at run time, and swizzles: a sample of the soak, and what chance would not find.
#include "tests/blend/baking.hpp"
#include "tests/blend/fixture.hpp"
#include "tests/blend/generator.hpp"
#include "tests/blend/run_time.hpp"

namespace sinter::test::blend {
namespace {

using RunTime = OnDriver;
using Swizzles = OnDriver;

state::Integer pushed_word(std::uint32_t word) {
  return {.from = state::Value::From::PushConstant, .offset = 4 * word};
}

state::Attachment swizzled(state::Attachment attachment, std::string_view letters) {
  attachment.swizzle = swizzle_of(letters);
  return attachment;
}

TEST_F(RunTime, ASampleOfTheSoak) {
  for (std::uint32_t seed = 0; seed < 5; ++seed) {
    EXPECT_TRUE(is_right(varied_trial(application(), seed, Variation::RunTime).value(), kBoth))
        << seed;
  }
}

TEST_F(RunTime, EveryCompareOpAndANaN) {
  state::ColorOutput state = output({plain(kFloat)});
  state.dynamic_alpha_compare_op = pushed_word(0);
  for (std::uint32_t op = 0; op < 8; ++op) {
    state.alpha_test = {op, {.values = {0.5F}}};
    Trial trial = make_trial(state);
    trial.fragments[0].first[0][kAlpha] = 0x7FC00000;
    EXPECT_TRUE(is_right(trial)) << op;
  }
}

TEST_F(RunTime, AFactorOutOfRangeIsZeroAndAnOpIsAdd) {
  state::ColorOutput state = output({blending(kFloat, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)});
  state::Attachment& attachment = state.attachments[0].value();
  attachment.dynamic_dst_color_blend_factor = pushed_word(0);
  attachment.dynamic_alpha_blend_op = pushed_word(1);
  for (const std::uint32_t wild : {19U, 33U, UINT32_MAX}) {
    attachment.dst_color_blend_factor = attachment.alpha_blend_op = wild;
    EXPECT_EQ(stored(state, {1, 2, 3, 4}, {8, INFINITY, 8, 8}), (Colour{1, 2, 3, 12})) << wild;
  }
}

TEST_F(RunTime, BakesToTheCodeOfFixedState) {
  Tally tally;
  const auto bake = [&](const std::string& glsl, const state::ColorOutput& state, Random random) {
    const Module shader = application().prepare(glsl, "frag", {});
    for (int i = 0; i < 20; ++i)
      ASSERT_EQ(compare_baked(shader, other_blending(state, random), tally), "");
  };
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    const Trial trial = varied_trial(application(), seed, static_cast<Variation>(seed % 2)).value();
    bake(trial.glsl(), trial.state, Random(seed));
  }
  // Constants in a colour settle factors, in the lowering for one and in the optimiser for the
  // other.
  state::ColorOutput state = output({over(kUnorm), over(kFloat), over(kSnorm), over(kHalf)});
  state.broadcast_color = true;
  state.blend_constants.binding = 1;
  state.alpha_test = {0, {.values = {0.5F}}};
  for (const char* colour :
       {"vec4(v.rgb, 1)", "vec4(v.rgb, 0)", "vec4(0, 1, 0.5, v.a)", "v.xxxx", "-v * v.a"}) {
    bake(std::string("#version 450\nlayout(location = 0) in vec4 v; layout(location = 0) out vec4 "
                     "c; void main() { c = ")
             .append(colour)
             .append("; }"),
         state, Random(7));
  }
  EXPECT_GT(tally.counts["states baked to the code of fixed state"], 160U);
}

TEST_F(RunTime, OtherValuesBakeToOtherCode) {
  state::ColorOutput state = output({over(kUnorm)});
  const Module shader = application().prepare(make_trial(state).glsl(), "frag", {});
  state.attachments[0].value().dynamic_color_blend_op = {.value = VK_BLEND_OP_SUBTRACT};
  Tally tally;
  EXPECT_NE(compare_baked(shader, state, tally), "");
}

TEST_F(Swizzles, ASampleOfTheSoak) {
  for (std::uint32_t seed = 0; seed < 5; ++seed) {
    for (const Variation variation : {Variation::Swizzle, Variation::SwizzleOnDevice}) {
      const std::optional<Trial> trial = varied_trial(application(), seed, variation);
      EXPECT_TRUE(!trial || is_right(*trial)) << seed;
    }
  }
}

TEST_F(Swizzles, GiveTheBitsOfTheFormatThatTheyStandFor) {
  state::Attachment native =
      blending("B8G8R8A8_UNORM", VK_BLEND_FACTOR_CONSTANT_COLOR, VK_BLEND_FACTOR_SRC_COLOR);
  native.color_write_mask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT;
  Trial trial = make_trial(output({native}));
  trial.triangles.resize(1);
  Texels expected = application().draw_fixed_function(trial).frames[0][0];
  for (Texels* texels : {&expected, &trial.destination[0]}) {
    for (Texel& texel : *texels) std::swap(texel[0], texel[2]);
  }
  state::Attachment& stand_in = trial.state.attachments[0].emplace(swizzled(native, "BGRA"));
  stand_in.format = VK_FORMAT_R8G8B8A8_UNORM;
  stand_in.blend_on_device = true;
  EXPECT_EQ(application().draw_lowered(trial).frames[0][0], expected);
}

TEST_F(Swizzles, KeepAlphaAndLuminanceInOtherChannels) {
  const state::Attachment under =
      blending("R32G32_SFLOAT", VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA, VK_BLEND_FACTOR_ONE);
  const Colour source = {8, 16, 32, 0.5};
  EXPECT_EQ(stored(output({swizzled(under, "RRRG")}), source, {2, 0.75}), (Colour{4, 0.875, 0, 1}));
  EXPECT_EQ(stored(output({swizzled(under, "000R")}), source, {0.75})[0], 0.875);
  EXPECT_EQ(stored(output({swizzled(under, "RRR1")}), source, {2})[0], 2);
}

TEST_F(Swizzles, TheDeviceGetsEveryFactorOfAnAlphaInRed) {
  for (const std::uint32_t factor : {2, 5, 7, 9, 10, 14, 16, 17}) {
    state::ColorOutput state =
        output({swizzled(blending("R16_SFLOAT", factor, VK_BLEND_FACTOR_DST_ALPHA), "000R")});
    state.attachments[0].value().blend_on_device = true;
    state.attachments[0].value().destination.reset();
    EXPECT_TRUE(is_right(state)) << factor;
  }
}

}  // namespace
}  // namespace sinter::test::blend
