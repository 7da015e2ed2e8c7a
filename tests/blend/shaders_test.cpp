// Shaders that reach the same colours by awkward routes.
#include <algorithm>

#include "tests/blend/fixture.hpp"

namespace sinter::test::blend {
namespace {

state::Attachment dual(const char* format) {
  return blending(format, VK_BLEND_FACTOR_SRC1_COLOR, VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA);
}

/// Makes no use of the source's alpha for red, green or blue.
state::Attachment modulate(const char* format) {
  return blending(format, VK_BLEND_FACTOR_DST_COLOR, VK_BLEND_FACTOR_CONSTANT_COLOR);
}

class Shaders : public OnDriver {
 protected:
  /// Lowers the optimised shader, glslang's own output, and one that writes a storage image.
  static void check(Trial trial, const FragmentShader& shader) {
    trial.shader = shader;
    EXPECT_TRUE(is_right(trial)) << "optimised";
    trial.shader.is_optimised = false;
    EXPECT_TRUE(is_right(trial)) << "at -O0";
    if (!application().has_interlock()) return;
    trial.shader.is_optimised = trial.shape.samples == 1;
    for (auto* state : {&trial.state, trial.lowered_state ? &*trial.lowered_state : &trial.state}) {
      for (auto& attachment : state->attachments) {
        if (attachment) attachment->destination->read = Read::StorageImage;
      }
    }
    EXPECT_TRUE(is_right(trial)) << "to a storage image";
  }

  static void check(const state::ColorOutput& state, const FragmentShader& shader) {
    check(make_trial(state), shader);
  }
};

TEST_F(Shaders, ShortVectors) {
  check(output({modulate("R8_UNORM"), modulate("R16G16_SFLOAT"), modulate(kUnorm),
                through("R32_UINT", modulate("B10G11R11_UFLOAT_PACK32")), plain("R16G16_SINT", 2)}),
        {.glsl = R"(
    layout(location = 0) out float a;
    layout(location = 1) out vec2 b;
    layout(location = 2) out vec3 c;
    layout(location = 3) out vec3 d;
    layout(location = 4) out ivec2 e;
    void main() {
      a = first(0).x; b = first(1).xy; c = first(2).xyz; d = first(3).xyz; e = ivec2(words(4));
    })",
         .unwritten = {0, 0, 8}});
}

TEST_F(Shaders, OutputsSplitByComponent) {
  check(output({over(kUnorm), over(kHalf)}), {.glsl = R"(
    layout(location = 0, component = 3) out float alpha;
    layout(location = 1, component = 2) out vec2 high;
    layout(location = 0, component = 1) out vec2 middle;
    layout(location = 1) out vec2 low;
    layout(location = 0) out float red;
    void main() {
      alpha = first(0).a; middle = first(0).gb; red = first(0).r;
      high = first(1).zw; low = first(1).xy;
    })"});
}

TEST_F(Shaders, PartialWrites) {
  check(output({over(kUnorm), through("R32_UINT", modulate(kUnorm))}), {.glsl = R"(
    layout(location = 0) out vec4 a;
    layout(location = 1) out vec4 b;
    void main() { a.wx = first(0).wx; b.y = first(1).y; a.z = first(0).z; })",
                                                                        .unwritten = {2, 13}});
}

TEST_F(Shaders, SeveralStoresInAnyOrderAndBlock) {
  check(output({dual(kUnorm)}, 4), {.glsl = R"(
    layout(location = 0, index = 1) out vec4 b;
    layout(location = 0, index = 0) out vec4 a;
    void main() {
      a = vec4(9);
      if (coin(1)) { b = second(0); a.xy = first(0).xy; } else { a.yx = first(0).yx; b = a; }
      for (int i = 3; i >= (coin(2) ? 2 : 1); --i) a[i] = first(0)[i];
      if (!coin(1)) b = second(0);
    })"});
}

TEST_F(Shaders, EarlyReturns) {
  check(output({over(kUnorm), over(kFloat)}), {.glsl = R"(
    layout(location = 0) out vec4 a;
    layout(location = 1) out vec4 b;
    void main() {
      a = first(0); b = first(1);
      if (coin(1)) return;
      a = vec4(0.5);
      for (int i = 2; i < 6; ++i) {
        switch (coin(i) ? i : 0) {
          case 3: a = first(0); return;
          case 4: b = vec4(3);
          case 5: if (coin(7)) { a = first(0); b = first(1); return; }
        }
      }
      b = first(1); a = first(0);
    })"});
}

TEST_F(Shaders, StoresInCalledFunctions) {
  check(output({over(kUnorm), over(kHalf)}), {.glsl = R"(
    layout(location = 0) out vec4 a;
    layout(location = 1) out vec4 b;
    void put(vec4 value) { if (coin(1)) { a = value; return; } a.wzyx = value.wzyx; }
    void get(out vec4 value) { value = first(1); }
    void main() { put(vec4(2)); get(b); put(first(0)); })"});
}

TEST_F(Shaders, Discards) {
  for (const char* env : {"vulkan1.0", "vulkan1.3"}) {
    check(output({over(kUnorm), plain(kHalf)}), {.glsl = R"(
      layout(location = 0) out vec4 a;
      layout(location = 1) out vec4 b;
      void late() { if (coin(0)) discard; }
      void main() { if (coin(0) && coin(1)) discard; a = first(0); b = first(1); late(); })",
                                                 .env = env,
                                                 .discards = true});
  }
}

TEST_F(Shaders, Demotes) {
  check(output({over(kUnorm)}, 4), {.glsl = R"(
    layout(location = 0) out vec4 a;
    void main() { if (coin(0)) demote; a = first(0) * dFdx(floor(gl_FragCoord.x)); })",
                                    .env = "vulkan1.3",
                                    .discards = true});
}

TEST_F(Shaders, WritesItsSampleMask) {
  check(output({over(kUnorm)}, 4), {.glsl = R"(
    layout(location = 0) out vec4 a;
    void main() { a = first(0); gl_SampleMask[0] = 0; gl_SampleMask[0] |= sample_mask(); })",
                                    .masks_samples = true});
}

TEST_F(Shaders, OutputsAreReadBackUnblended) {
  check(output({over(kUnorm), over(kFloat)}), {.glsl = R"(
    layout(location = 0) out vec4 a;
    layout(location = 1) out vec4 b;
    void main() {
      a = first(1) * 4;
      if (coin(1)) { b = a; b *= 0.25; } else { b = a / 4; }
      a = first(0).wzyx;
      a = a.wzyx;
    })"});
}

TEST_F(Shaders, OutputArraysWithDynamicIndices) {
  const FragmentShader shader{.glsl = R"(
    layout(location = 0) out vec4 a;
    layout(location = 1) out vec4 rest[4];
    void main() {
      for (int i = 0; i < 4; ++i) {
        int at = (i + (coin(1) ? 1 : 2)) % 4;
        rest[at] = first(1 + at);
      }
      a = first(0);
    })"};
  check(output({over(kUnorm), over(kHalf), plain(kUnorm, 5), through("R32_UINT", over(kSrgb)),
                over(kUnorm)}),
        shader);
  // Some elements stay with the device, and others change their type.
  Trial trial = make_trial(output(
      {over(kUnorm), over(kHalf), through("R32_UINT", over(kSrgb)), over(kUnorm), over(kHalf)}));
  trial.left_to_device = 0b01010;
  check(trial, shader);
}

TEST_F(Shaders, ArraysOfComponents) {
  check(output({over(kUnorm), over(kUnorm)}), {.glsl = R"(
    layout(location = 0, component = 3) out float alphas[2];
    layout(location = 0) out vec3 colours[2];
    void main() {
      alphas = float[](first(0).a, first(1).a);
      colours[int(coin(1))] = first(int(coin(1))).rgb;
      colours[int(!coin(1))] = first(int(!coin(1))).rgb;
    })"});
}

TEST_F(Shaders, SixteenBitOutputs) {
  Trial trial = make_trial(
      output({over(kFloat), plain("R16G16_SINT", 1), through("R32_UINT", over(kUnorm))}));
  const Format& half = format_named(kHalf);
  for (Fragment& fragment : trial.fragments) {
    for (const int slot : {0, 2}) {
      fragment.first[slot] =
          to_words(half, half.decode(half.encode(from_words(half, fragment.first[slot]))));
    }
  }
  check(trial, {.glsl = R"(
    layout(location = 0) out f16vec4 a;
    layout(location = 1) out i16vec2 b;
    layout(location = 2) out f16vec4 c;
    void main() { a = f16vec4(first(0)); b = i16vec2(words(1)); c = f16vec4(first(2)); })"});
  // Lavapipe runs these, but does not offer the feature.
  for (const std::string& complaint : application().take_complaints()) {
    EXPECT_NE(complaint.find("nputOutput16"), std::string::npos) << complaint;
  }
}

TEST_F(Shaders, RelaxedPrecisionOutputs) {
  check(output({over(kUnorm)}), {.glsl = R"(
    layout(location = 0) out mediump vec4 a;
    void main() { a = first(0); })"});
}

TEST_F(Shaders, BroadcastColour) {
  auto state =
      output({over(kUnorm), modulate(kHalf), plain(kSnorm), through("R32_UINT", over(kSrgb))});
  state.broadcast_color = true;
  state.alpha_to_one_enable = true;
  check(state, {});
  state.alpha_to_one_enable = false;
  state.attachments[1].reset();
  Trial trial = make_trial(state);
  trial.left_to_device = 1;
  check(trial, {});
}

TEST_F(Shaders, AnUnwrittenSecondSourceIsZero) {
  Trial trial = make_trial(
      output({blending(kUnorm, VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR, VK_BLEND_FACTOR_SRC1_ALPHA)}));
  for (Fragment& fragment : trial.fragments) {
    if ((fragment.coins & 2) == 0) fragment.second = {};
  }
  const std::string first = "layout(location = 0) out vec4 a;";
  const std::string second = "layout(location = 0, index = 1) out vec4 b;";
  check(trial, {first + second + "void main() { a = first(0); if (coin(1)) b = second(0); }"});
  for (Fragment& fragment : trial.fragments) fragment.second = {};
  check(trial, {first + second + "void main() { a = first(0); }"});
  check(trial, {first + "void main() { a = first(0); }"});
}

TEST_F(Shaders, TheSecondSourceIsNoLongerAnOutput) {
  const Variant variant = application().lower(make_trial(output({dual(kUnorm), dual(kHalf)})));
  const auto& outputs = variant.reflection.entry_points.at(0).outputs;
  ASSERT_EQ(outputs.size(), 2U);
  EXPECT_EQ(outputs[0].slot.index + outputs[1].slot.index, 0U);
}

TEST_F(Shaders, AnAttachmentWithNoOutputIsUnmodified) {
  Trial trial =
      make_trial(output({over(kUnorm), over(kUnorm), through("R32_UINT", plain(kUnorm))}));
  trial.lowered_state = trial.state;
  trial.state.attachments[0]->color_write_mask = trial.state.attachments[2]->color_write_mask = 0;
  check(trial, {"layout(location = 1) out vec4 b; void main() { b = first(1); }"});
}

TEST_F(Shaders, ConstantsJoinTheShadersOwnBlocks) {
  for (const auto from : {state::Value::From::PushConstant, state::Value::From::UniformBuffer}) {
    auto state = output({modulate(kFloat)});
    state.blend_constants = {from, state.blend_constants.values, 0, 0, 1, 16};
    // Everything else in both blocks is 7.
    check(state, {.glsl = R"(
      layout(push_constant) uniform Push { float before; layout(offset = 40) float after; } push;
      layout(binding = 1) uniform Block { vec2 before; layout(offset = 32) vec4 after[2]; } block;
      layout(location = 0) out vec4 a;
      void main() {
        bool is_intact = push.before + push.after + block.before.y + block.after[1].x == 28;
        a = is_intact ? first(0) : vec4(0);
      })"});
  }
}

TEST_F(Shaders, InputsStayAtThePixelCentre) {
  check(output({over(kUnorm)}, 4), {.glsl = R"(
    layout(location = 0) out vec4 a;
    layout(location = 1) in vec2 place;
    void main() {
      vec2 offset = (place + 1) / 2 * shape.xy - gl_FragCoord.xy;
      a = fract(gl_FragCoord.xy) == vec2(0.5) && length(offset) < 0.05 ? first(0) : vec4(1);
    })"});
}

TEST_F(Shaders, VulkanMemoryModel) {
  check(output({over(kUnorm)}, 4), {.glsl = R"(
    #pragma use_vulkan_memory_model
    layout(location = 0) out vec4 a;
    void main() { a = first(0); })",
                                    .env = "vulkan1.2"});
}

}  // namespace
}  // namespace sinter::test::blend
