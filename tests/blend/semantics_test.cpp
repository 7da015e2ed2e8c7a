// The rules of blending that are easy to get wrong, one to a test.
#include <algorithm>
#include <cmath>

#include "tests/blend/fixture.hpp"

namespace sinter::test::blend {
namespace {

constexpr VkBlendFactor kZero = VK_BLEND_FACTOR_ZERO;
constexpr VkBlendFactor kOne = VK_BLEND_FACTOR_ONE;

using Blending = OnDriver;
using LogicOps = OnDriver;
using Destinations = OnDriver;

/// Each term could only be right if its own input was clamped, or left alone, as it should be.
state::ColorOutput clamped_inputs(const char* format) {
  return output({blending(format, VK_BLEND_FACTOR_SRC1_COLOR, VK_BLEND_FACTOR_CONSTANT_COLOR,
                          VK_BLEND_OP_SUBTRACT)});
}

TEST_F(Blending, UnormClampsBothSourcesAndTheConstant) {
  EXPECT_TRUE(is_right(clamped_inputs(kUnorm), kBoth));
  const auto state = output({blending(kUnorm, kOne, kOne, VK_BLEND_OP_SUBTRACT)});
  EXPECT_EQ(stored_bits(state, {2, 2, 2, 2}, {55, 0, 255, 5}), (Texel{200, 255, 0, 250}));
}

TEST_F(Blending, SnormClampsThemToPlusOrMinusOne) {
  EXPECT_TRUE(is_right(clamped_inputs(kSnorm)));
  const auto state = output({blending(kSnorm, kOne, kOne)});
  EXPECT_EQ(stored(state, {-2, -2, 2, 2}, {1, 0, -1, 0}), (Colour{0, -1, 0, 1}));
}

TEST_F(Blending, FloatsAreNotClamped) {
  EXPECT_TRUE(is_right(clamped_inputs(kHalf), kBoth));
  const auto state = output({blending(kHalf, kOne, kOne)});
  EXPECT_EQ(stored(state, {-2, 3, 100, 2}, {1, 4, 0.5, -8}), (Colour{-1, 7, 100.5, -6}));
}

TEST_F(Blending, SrgbBlendsInLinearAndIsConvertedOnce) {
  const auto half = blending(kSrgb, kZero, VK_BLEND_FACTOR_SRC_ALPHA);
  for (const auto& attachment : {half, through("R32_UINT", half)}) {
    EXPECT_EQ(stored_bits(output({attachment}), {0, 0, 0, 0.55}, {255, 255, 0, 200}),
              (Texel{196, 196, 0, 110}));
  }
}

TEST_F(Blending, IntegersNeverBlend) {
  EXPECT_EQ(stored(output({blending("R8G8_SINT", kOne, kOne)}), {-3, 4}, {10, 10}),
            (Colour{-3, 4, 0, 1}));
}

TEST_F(Blending, ScaledFormatsAreRefused) {
  for (const auto& state : {output({over("R8G8B8A8_USCALED")}),
                            with_logic_op(VK_LOGIC_OP_XOR, output({plain("R16_SSCALED")}))}) {
    EXPECT_NE(std::string(is_right(state).message()).find("is SCALED"), std::string::npos);
  }
}

TEST_F(Blending, FactorsAreClampedOnlyOnRequest) {
  auto state = output({blending(kSnorm, kZero, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA)});
  EXPECT_EQ(stored_bits(state, {0, 0, 0, -1}, {32})[0], 64U);
  state.clamp_blend_factors = true;
  EXPECT_EQ(stored_bits(state, {0, 0, 0, -1}, {32})[0], 32U);
  // Vulkan clamps nothing for a float.
  state.attachments[0]->format = VK_FORMAT_R16G16B16A16_SFLOAT;
  EXPECT_EQ(stored(state, {0, 0, 0, -1}, {0.25})[0], 0.5);
}

TEST_F(Blending, MissingOrPaddingAlphaReadsAsOne) {
  const auto weighted = [](const char* format) {
    return blending(format, VK_BLEND_FACTOR_DST_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA);
  };
  state::Attachment padded = weighted(kUnorm);
  padded.padding_alpha = true;
  EXPECT_EQ(stored_bits(output({padded}), {0.2, 0, 0, 0}, {99, 0, 0, 0})[0], 51U);
  EXPECT_TRUE(is_right(output({weighted("R8_UNORM"), through("R32_UINT", padded),
                               through("R16_UINT", weighted("R5G6B5_UNORM_PACK16")),
                               through("R32_UINT", weighted("E5B9G9R9_UFLOAT_PACK32"))})));
}

TEST_F(Blending, MinAndMaxIgnoreTheFactors) {
  const Colour source = {1, 4, -2, 0};
  const Colour destination = {2, 3, 5, -1};
  EXPECT_EQ(stored(output({blending(kFloat, kZero, kZero, VK_BLEND_OP_MIN)}), source, destination),
            (Colour{1, 3, -2, -1}));
  EXPECT_EQ(stored(output({blending(kFloat, kOne, kZero, VK_BLEND_OP_MAX)}), source, destination),
            (Colour{2, 4, 5, 0}));
}

TEST_F(Blending, SourceAlphaSaturateIsOneForAlpha) {
  const auto state = output({blending(kFloat, VK_BLEND_FACTOR_SRC_ALPHA_SATURATE, kZero)});
  EXPECT_EQ(stored(state, {1, 2, 4, 0.5}, {0, 0, 0, 0.75}), (Colour{0.25, 0.5, 1, 0.5}));
}

TEST_F(Blending, TheDestinationIsReadOnlyIfUsed) {
  const auto state = output({blending(kUnorm, kOne, kZero), plain(kUnorm, 0),
                             blending(kUnorm, VK_BLEND_FACTOR_SRC_ALPHA, kZero), over(kUnorm),
                             blending(kUnorm, kZero, kOne)},
                            4);
  const LoweredState lowered = application().lower(make_trial(state)).state;
  for (std::uint32_t slot = 0; slot < 5; ++slot) {
    EXPECT_EQ(lowered.attachments[slot].value().reads_destination, slot == 3) << slot;
  }
  EXPECT_TRUE(is_right(state, kBoth));
}

TEST_F(Blending, EveryWriteMaskAppliesLastEvenWithBlendingOff) {
  for (const std::uint32_t first : {0, 8}) {
    std::vector<state::Attachment> attachments;
    for (std::uint32_t mask = first; mask < first + kSlots; ++mask) {
      auto each = mask % 2 == mask / 8 ? over(kUnorm) : plain("B8G8R8A8_UNORM");
      each.color_write_mask = mask;
      attachments.push_back(mask % 3 == 0 ? through("R16G16_UINT", each) : each);
    }
    EXPECT_TRUE(is_right(output(attachments), kBoth));
  }
}

TEST_F(Blending, MaskedChannelsKeepBitsThatAFloatCannotHold) {
  const Texel bits = {0x12345679, 0xfedcba99};
  EXPECT_EQ(stored_bits(output({through("R32G32_UINT", plain("R32G32_UNORM", 1))}), {1, 1}, bits),
            (Texel{0xffffffff, 0xfedcba99}));
}

TEST_F(Blending, ColourWriteEnableOverridesTheMask) {
  auto state = output({over(kUnorm), over(kUnorm), plain("R32_UINT")});
  state.color_write_enables = {false, true, false, true, true, true, true, true};
  EXPECT_TRUE(is_right(state, kBoth));
}

TEST_F(Blending, AnAttachmentThatIsNotNamedIsLeftToTheDevice) {
  Trial trial = make_trial(output({over(kUnorm), over(kHalf), over(kUnorm), over(kHalf)}, 4));
  trial.left_to_device = 0b0101;
  EXPECT_TRUE(is_right(trial));
}

TEST_F(Blending, ConstantsComeFromEachSource) {
  using enum state::Value::From;
  for (const auto from : {Literal, SpecializationConstant, PushConstant, UniformBuffer}) {
    auto state = output({blending(kFloat, VK_BLEND_FACTOR_CONSTANT_COLOR, kZero),
                         blending(kUnorm, VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR, kZero)});
    state.blend_constants = {from, state.blend_constants.values, 10, 0, 1, 48};
    state.alpha_test = {VK_COMPARE_OP_GREATER, {from, {0.25F}, 20, 0, 1, 20}};
    EXPECT_TRUE(is_right(state)) << static_cast<int>(from);
  }
}

TEST_F(Blending, UnpremultiplyingGivesZeroAtZeroAlpha) {
  auto state = output({blending(kFloat, 0, 0, VK_BLEND_OP_SCREEN_EXT)});
  state.src_premultiplied = state.dst_premultiplied = true;
  EXPECT_EQ(stored(state, {0, 0, 0, 0}, {0.25, 0.5, 0, 0.5}), (Colour{0.25, 0.5, 0, 0.5}));
  state.dst_premultiplied = false;
  EXPECT_EQ(stored(state, {0, 0, 0, 0}, {1, 1, 1, 0}), (Colour{0, 0, 0, 0}));
}

TEST_F(Blending, TheResultIsDividedIfTheDestinationIsNotPremultiplied) {
  auto state = output({blending(kFloat, 0, 0, VK_BLEND_OP_SRC_EXT)});
  state.src_premultiplied = true;
  EXPECT_EQ(stored(state, {0.25, 0.5, 0, 0.5}, {1, 1, 1, 1}), (Colour{0.5, 1, 0, 0.5}));
}

TEST_F(LogicOps, DisableBlendingEvenWhereTheyDoNotApply) {
  const auto state =
      output({over(kUnorm), over(kSrgb), over(kHalf), through("R32_UINT", over(kSrgb))});
  EXPECT_TRUE(is_right(with_logic_op(VK_LOGIC_OP_XOR, state), kBoth));
}

TEST_F(LogicOps, NoOpIsCopyOnFloatAndSrgb) {
  const auto no_op = [](const char* format) {
    return stored(with_logic_op(VK_LOGIC_OP_NO_OP, output({plain(format)})), {1, 0, 1, 0},
                  {0, 1, 0, 1});
  };
  EXPECT_EQ(no_op(kUnorm), (Colour{0, 1, 0, 1}));
  EXPECT_EQ(no_op(kSrgb), (Colour{1, 0, 1, 0}));
  EXPECT_EQ(no_op(kHalf), (Colour{1, 0, 1, 0}));
}

TEST_F(LogicOps, InvertStaysWithinEachChannel) {
  const auto state = with_logic_op(VK_LOGIC_OP_INVERT, output({plain("A2B10G10R10_UNORM_PACK32")}));
  EXPECT_EQ(stored_bits(state, {}, {1, 1023, 512, 1}), (Texel{1022, 0, 511, 2}));
}

TEST_F(LogicOps, SnormResultsAreSignExtended) {
  const auto state = with_logic_op(VK_LOGIC_OP_INVERT, output({plain(kSnorm)}));
  // Inverting 127 gives -128, which no float encodes.
  EXPECT_EQ(stored_bits(state, {}, {0, 5, 0xf0, 127}), (Texel{0xff, 0xfa, 0x0f, 0x81}));
}

TEST_F(LogicOps, WorkOn32BitChannels) {
  EXPECT_TRUE(is_right(
      with_logic_op(VK_LOGIC_OP_EQUIVALENT, output({plain("R32G32B32A32_UINT"), plain("R32_SINT"),
                                                    through("R32_UINT", plain("R32_UNORM")),
                                                    through("R16G16_UINT", plain("R32_SNORM"))})),
      kBoth));
}

state::ColorOutput assorted(std::uint32_t samples, Read read) {
  return output({over(kUnorm), over(kHalf), plain("R32G32_UINT", 2), plain("R16G16_SINT", 1),
                 through("R32_UINT", over("E5B9G9R9_UFLOAT_PACK32")), plain(kUnorm)},
                samples, read);
}

TEST_F(Destinations, InputAttachment) {
  for (const int samples : {1, 4})
    EXPECT_TRUE(is_right(assorted(samples, Read::InputAttachment), kBoth));
}

TEST_F(Destinations, SampledCopy) {
  for (const int samples : {1, 4}) EXPECT_TRUE(is_right(assorted(samples, Read::SampledCopy)));
}

TEST_F(Destinations, StorageImageUnderInterlock) {
  if (!application().has_interlock()) GTEST_SKIP() << "no VK_EXT_fragment_shader_interlock";
  for (const int samples : {1, 4}) EXPECT_TRUE(is_right(assorted(samples, Read::StorageImage)));
}

TEST_F(Destinations, AStorageImageThatIsOnlyWrittenStillNeedsItsDescriptor) {
  const Trial trial = make_trial(output({plain(kUnorm)}, 1, Read::StorageImage));
  const LoweredState::Attachment lowered = application().lower(trial).state.attachments[0].value();
  EXPECT_TRUE(lowered.uses_destination);
  EXPECT_FALSE(lowered.reads_destination);
}

// Lavapipe draws in order whatever the shader asks for.
TEST_F(Destinations, TheInterlockIsOrdered) {
  constexpr std::uint32_t kPixelInterlockOrdered = 5366;
  constexpr std::uint32_t kSampleInterlockOrdered = 5368;
  for (const int samples : {1, 4}) {
    const Variant variant = application().lower(make_trial(assorted(samples, Read::StorageImage)));
    EXPECT_EQ(std::ranges::count(variant.reflection.entry_points.at(0).modes,
                                 samples == 1 ? kPixelInterlockOrdered : kSampleInterlockOrdered,
                                 &reflection::ExecutionMode::execution_mode),
              1);
  }
}

TEST_F(Destinations, InputAttachmentsAreOrderedAndFixedFunctionIsOff) {
  auto state = output({over(kUnorm), over(kUnorm)});
  state.attachments[0]->destination->input_attachment_index = 2;
  const Trial trial = make_trial(state);
  EXPECT_TRUE(is_right(trial));
  const Created created = application().draw_lowered(trial).created;
  EXPECT_EQ(created.input_attachments, 3U);
  EXPECT_EQ(created.subpass_flags,
            VK_SUBPASS_DESCRIPTION_RASTERIZATION_ORDER_ATTACHMENT_COLOR_ACCESS_BIT_EXT);
  EXPECT_EQ(created.blend_flags,
            VK_PIPELINE_COLOR_BLEND_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_BIT_EXT);
  EXPECT_FALSE(created.uses_fixed_function);
  EXPECT_TRUE(application().draw_fixed_function(trial).created.uses_fixed_function);
}

TEST_F(Destinations, OnlyReadingOneUnderMultisamplingRunsPerSample) {
  const auto runs_per_sample = [](const state::Attachment& attachment, std::uint32_t samples) {
    const Variant variant = application().lower(make_trial(output({attachment}, samples)));
    return variant.reflection.entry_points.at(0).runs_per_sample;
  };
  EXPECT_TRUE(runs_per_sample(over(kUnorm), 4));
  EXPECT_FALSE(runs_per_sample(over(kUnorm), 1));
  EXPECT_FALSE(runs_per_sample(blending(kUnorm, VK_BLEND_FACTOR_SRC_ALPHA, kZero), 4));
  EXPECT_TRUE(is_right(make_trial(output({over(kUnorm)}, 4), 1, true), kBoth));
}

}  // namespace
}  // namespace sinter::test::blend
