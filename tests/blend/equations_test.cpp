// Every factor, equation and logic op, a sample of the soak, and that wrong state is caught.
#include <functional>

#include "tests/blend/fixture.hpp"
#include "tests/blend/generator.hpp"

namespace sinter::test::blend {
namespace {

using Equations = OnDriver;
using Judge = OnDriver;

TEST_F(Equations, EveryFactorInEveryPlace) {
  const std::array formats = {kFloat, kUnorm, kSnorm, kHalf};
  for (std::uint32_t first = 0; first < kFactors; first += kSlots) {
    std::vector<state::Attachment> attachments;
    for (std::uint32_t i = first; i < first + kSlots; ++i) {
      state::Attachment& each = attachments.emplace_back(
          blending(formats[i % formats.size()], i % kFactors, (i + 5) % kFactors, i % 3));
      each.src_alpha_blend_factor = (i + 9) % kFactors;
      each.dst_alpha_blend_factor = (i + 13) % kFactors;
    }
    EXPECT_TRUE(is_right(output(attachments), kBoth));
  }
}

TEST_F(Equations, EveryPairOfColourAndAlphaEquations) {
  for (std::uint32_t colour = 0; colour < kBasicEquations; ++colour) {
    std::vector<state::Attachment> attachments(kBasicEquations, over(kUnorm));
    for (std::uint32_t alpha = 0; alpha < kBasicEquations; ++alpha) {
      attachments[alpha].color_blend_op = colour;
      attachments[alpha].alpha_blend_op = alpha;
    }
    EXPECT_TRUE(is_right(output(attachments), kBoth));
  }
}

TEST_F(Equations, EveryAdvancedEquationInEveryOverlapMode) {
  const std::array formats = {kFloat, kUnorm, "R16G16B16A16_UNORM"};
  std::uint32_t turn = 0;
  for (std::uint32_t overlap = 0; overlap < kOverlaps; ++overlap) {
    for (std::uint32_t first = 0; first < kAdvancedEquations; first += kSlots, ++turn) {
      std::vector<state::Attachment> attachments;
      for (std::uint32_t i = first; i < std::min(first + kSlots, kAdvancedEquations); ++i) {
        attachments.push_back(blending(formats[overlap], 0, 0, kFirstAdvancedEquation + i));
      }
      state::ColorOutput state = output(attachments);
      state.blend_overlap = overlap;
      // Each equation meets a source and a destination that are premultiplied, and that are not.
      state.src_premultiplied = (turn + overlap) % 2 == 0;
      state.dst_premultiplied = (first / kSlots + overlap) % 3 != 0;
      EXPECT_TRUE(is_right(state));
    }
  }
}

TEST_F(Equations, AdvancedEquationsMatchTheDevice) {
  if (!application().has_advanced_blending()) GTEST_SKIP() << "no VK_EXT_blend_operation_advanced";
  for (const VkBlendOp equation :
       {VK_BLEND_OP_COLORDODGE_EXT, VK_BLEND_OP_SOFTLIGHT_EXT, VK_BLEND_OP_HSL_HUE_EXT}) {
    state::ColorOutput state = output({blending(kUnorm, 0, 0, equation)});
    state.src_premultiplied = state.dst_premultiplied = true;
    EXPECT_TRUE(is_right(state, kBoth));
  }
}

TEST_F(Equations, EveryLogicOp) {
  for (std::uint32_t op = 0; op < kLogicOps; ++op) {
    const auto state =
        output({plain(kUnorm), plain("R16G16_SNORM"), plain("R32G32_UINT"), plain("R8G8B8A8_SINT"),
                through("R16_UINT", plain("R5G6B5_UNORM_PACK16"))});
    EXPECT_TRUE(is_right(with_logic_op(op, state), op % 4 == 2 ? kBoth : Against::Model));
  }
}

TEST_F(Equations, RandomState) {
  for (std::uint32_t seed = 0; seed < 10; ++seed) {
    EXPECT_TRUE(is_right(random_trial(application(), seed), kBoth)) << "seed " << seed;
  }
}

using Change = std::function<void(state::ColorOutput&)>;

/// The model is given `state`, and Sinter something slightly different.
Trial mislead(const state::ColorOutput& state, const Change& change) {
  Trial trial = make_trial(state);
  change(trial.lowered_state.emplace(state));
  return trial;
}

TEST_F(Judge, CatchesWrongState) {
  const auto constant = blending(kUnorm, VK_BLEND_FACTOR_CONSTANT_COLOR, VK_BLEND_FACTOR_ZERO);
  const auto dodge = blending(kUnorm, 0, 0, VK_BLEND_OP_COLORDODGE_EXT);
  const auto view = through("R32_UINT", over(kUnorm));
  using State = state::ColorOutput;
  const std::vector<Trial> trials = {
      mislead(output({over(kFloat)}),
              [](State& s) { s.attachments[0]->src_alpha_blend_factor = VK_BLEND_FACTOR_ONE; }),
      mislead(output({over(kHalf)}, 4), [](State& s) { s.attachments[0]->color_write_mask = 7; }),
      mislead(output({constant}), [](State& s) { s.blend_constants.values[0] += 2.0F / 255; }),
      mislead(output({over(kSnorm)}), [](State& s) { s.clamp_blend_factors = true; }),
      mislead(output({dodge}), [](State& s) { s.blend_overlap = VK_BLEND_OVERLAP_CONJOINT_EXT; }),
      mislead(output({dodge}), [](State& s) { s.dst_premultiplied = true; }),
      mislead(with_logic_op(VK_LOGIC_OP_XOR, output({plain(kSnorm)})),
              [](State& s) { s.logic_op = VK_LOGIC_OP_OR; }),
      mislead(output({view}), [](State& s) { s.attachments[0]->format = VK_FORMAT_R8G8B8A8_SRGB; }),
      mislead(output({view}), [](State& s) { s.alpha_to_one_enable = true; }),
      // A copy is stale as soon as triangles overlap.
      mislead(output({over(kUnorm)}),
              [](State& s) { s.attachments[0]->destination->read = Read::SampledCopy; })};
  for (const Trial& trial : trials) {
    const std::string fault = is_right(trial).message();
    EXPECT_NE(fault.find("is off by"), std::string::npos) << trial.describe(0) << ": " << fault;
  }
}

TEST_F(Judge, TheDeviceReadsSrgbToWithinHalfACode) {
  for (int code = 0; code < 256; ++code) {
    EXPECT_NEAR(format_named(kSrgb).unrounded(0, application().srgb_curve()[code]), code, 0.5);
  }
}

TEST(Model, KnowsPublishedEncodings) {
  const auto word = [](const char* name, const Colour& colour) {
    std::uint32_t bits = 0;
    const Format& format = format_named(name);
    format.pack(format.encode(colour), std::as_writable_bytes(std::span(&bits, 1)));
    return bits;
  };
  EXPECT_EQ(word("B10G11R11_UFLOAT_PACK32", {1, 1, 1}), 0x781E03C0U);
  EXPECT_EQ(word("E5B9G9R9_UFLOAT_PACK32", {1, 1, 1}), 0x84020100U);
  EXPECT_EQ(word("R16G16_SFLOAT", {-2, 0x1p-24}), 0x0001C000U);
  EXPECT_EQ(word("R5G6B5_UNORM_PACK16", {1, 0, 0}), 0xF800U);
  EXPECT_EQ(word("B8G8R8A8_SRGB", {0.5, 0, 1, 0.25}), 0x40BC00FFU);
  EXPECT_EQ(word("A2B10G10R10_SNORM_PACK32", {-1, 0, 0, 1}), 0x40000201U);
}

}  // namespace
}  // namespace sinter::test::blend
