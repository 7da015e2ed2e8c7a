// The steps between a shader's outputs and blending, and their order.
#include <algorithm>
#include <cmath>

#include "tests/blend/fixture.hpp"

namespace sinter::test::blend {
namespace {

class Alpha : public OnDriver {
 protected:
  static std::vector<Read> ordered_reads() {
    if (!application().has_interlock()) return {Read::InputAttachment};
    return {Read::InputAttachment, Read::StorageImage};
  }

  /// Pixel i gets alpha `alpha_of(i)`. Returns how many samples of each pixel are written.
  template <class AlphaOf>
  static std::vector<int> count_covered(const state::ColorOutput& state, AlphaOf alpha_of) {
    Trial trial = make_trial(state);
    trial.triangles = {covering(trial.shape)};
    std::vector<int> counts(trial.shape.size() / trial.shape.samples);
    for (std::size_t i = 0; i < counts.size(); ++i) {
      trial.fragments[i].first[0] = to_words(format_named(kFloat), {1, 1, 1, alpha_of(i)});
    }
    std::ranges::fill(trial.destination[0], Texel{});
    const Texels texels = application().draw_lowered(trial).frames[0][0];
    for (std::size_t i = 0; i < texels.size(); ++i) {
      counts[i / trial.shape.samples] += texels[i][0] != 0 ? 1 : 0;
    }
    return counts;
  }
};

TEST_F(Alpha, CoverageIsProportionalToTheUnblendedAlpha) {
  // Blending makes every alpha 0, and alpha-to-one makes it 1.
  state::Attachment attachment = blending(kUnorm, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE);
  attachment.src_alpha_blend_factor = attachment.dst_alpha_blend_factor = VK_BLEND_FACTOR_ZERO;
  const auto alpha_of = [](std::size_t pixel) { return static_cast<double>(pixel) / 64 - 0.5; };
  for (const Read read : ordered_reads()) {
    for (const int samples : {1, 4}) {
      auto state = output({attachment}, samples, read);
      state.alpha_to_coverage_enable = state.alpha_to_one_enable = true;
      const std::vector<int> counts = count_covered(state, alpha_of);
      for (std::size_t i = 0; i < counts.size(); ++i) {
        ASSERT_LT(std::abs(counts[i] - samples * std::clamp(alpha_of(i), 0.0, 1.0)), 1)
            << "alpha " << alpha_of(i) << " at " << samples << "x";
      }
    }
  }
}

TEST_F(Alpha, CoverageNarrowsTheShadersSampleMaskForEveryAttachment) {
  for (const Read read : ordered_reads()) {
    auto state = output({over(kUnorm), plain("R32_UINT")}, 4, read);
    state.alpha_to_coverage_enable = true;
    Trial trial = make_trial(state);
    trial.shader = {.glsl = R"(
      layout(location = 0) out vec4 colour;
      layout(location = 1) out uint number;
      void main() { gl_SampleMask[0] = sample_mask(); colour = first(0); number = words(1).x; })",
                    .masks_samples = true};
    EXPECT_TRUE(is_right(trial));
  }
}

TEST_F(Alpha, CoverageUsesLocationZeroEvenIfItIsNotWritten) {
  auto state = output({plain("R8_UNORM", 0), over(kUnorm)}, 4);
  state.alpha_to_coverage_enable = true;
  EXPECT_TRUE(is_right(state));
}

TEST_F(Alpha, IntegerOutputsSkipBothSteps) {
  auto state = output({plain("R8G8B8A8_UINT"), over(kUnorm)}, 4);
  state.alpha_to_coverage_enable = state.alpha_to_one_enable = true;
  EXPECT_TRUE(is_right(state));
}

TEST_F(Alpha, ToOneComesBeforeBlending) {
  auto state = output({over(kHalf)}, 4);
  state.alpha_to_one_enable = true;
  EXPECT_EQ(stored(state, {2, 3, 4, 0.25}, {9, 9, 9, 9}), (Colour{2, 3, 4, 1}));
  EXPECT_TRUE(is_right(state, Against::ModelAndFixedFunction));
}

TEST_F(Alpha, ToOneAppliesToTheFirstColourOrOnRequestToAll) {
  const auto dual =
      blending(kUnorm, VK_BLEND_FACTOR_SRC1_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA);
  auto state = output({dual, over(kUnorm), plain("R8G8B8A8_SINT"), dual});
  state.alpha_to_one_enable = true;
  EXPECT_TRUE(is_right(state));
  state.alpha_to_one_all_colors = true;
  EXPECT_TRUE(is_right(state));
}

TEST_F(Alpha, TestMakesEveryComparison) {
  for (std::uint32_t op = 0; op <= VK_COMPARE_OP_ALWAYS; ++op) {
    auto state =
        output({over(kUnorm), plain(kHalf)}, 1, ordered_reads()[op % ordered_reads().size()]);
    state.alpha_test = {op, {.values = {0.5F}}};
    EXPECT_TRUE(is_right(state)) << op;
  }
}

TEST_F(Alpha, TestFailsOrderedComparisonsWithNan) {
  for (const VkCompareOp op :
       {VK_COMPARE_OP_LESS, VK_COMPARE_OP_GREATER_OR_EQUAL, VK_COMPARE_OP_NOT_EQUAL}) {
    auto state = output({plain(kFloat)});
    state.alpha_test = {op, {.values = {0.5F}}};
    EXPECT_EQ(stored(state, {1, 1, 1, NAN})[0], op == VK_COMPARE_OP_NOT_EQUAL ? 1 : 0) << op;
  }
}

TEST_F(Alpha, TestComesAfterTheClampAndAlphaToOne) {
  auto state = output({plain(kFloat)});
  state.alpha_test = {VK_COMPARE_OP_EQUAL, {.values = {1}}};
  EXPECT_EQ(stored(state, {2, -1, 0.5, 3}), (Colour{}));
  state.clamp_fragment_color = true;
  EXPECT_EQ(stored(state, {2, -1, 0.5, 3}), (Colour{1, 0, 0.5, 1}));
  state.alpha_to_one_enable = true;
  EXPECT_EQ(stored(state, {2, -1, 0.5, 0}), (Colour{1, 0, 0.5, 1}));
}

TEST_F(Alpha, TheClampComesBeforeBlendingAndSparesIntegers) {
  auto state = output({blending(kHalf, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_SRC1_COLOR),
                       over(kSnorm), plain("R16G16_SINT")});
  state.clamp_fragment_color = true;
  EXPECT_TRUE(is_right(state));
}

TEST_F(Alpha, TheStepsWorkAheadOfTheDevicesOwnBlending) {
  auto state = output({blending(kHalf, VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_SRC1_COLOR)}, 4);
  state.clamp_fragment_color = state.alpha_to_coverage_enable = true;
  state.alpha_test = {VK_COMPARE_OP_NOT_EQUAL, {.values = {0.5F}}};
  Trial trial = make_trial(state);
  trial.left_to_device = 1;
  EXPECT_TRUE(is_right(trial));
}

TEST_F(Alpha, EarlyFragmentTestsAreNeverAdded) {
  constexpr std::uint32_t kEarlyFragmentTests = 9;
  for (const Read read : {Read::InputAttachment, Read::StorageImage, Read::SampledCopy}) {
    auto state = output({over(kUnorm)}, 4, read);
    state.alpha_to_coverage_enable = true;
    state.alpha_test = {VK_COMPARE_OP_LESS, {.values = {0.5F}}};
    const auto modes = application().lower(make_trial(state)).reflection.entry_points.at(0).modes;
    EXPECT_EQ(
        std::ranges::count(modes, kEarlyFragmentTests, &reflection::ExecutionMode::execution_mode),
        0);
  }
}

}  // namespace
}  // namespace sinter::test::blend
