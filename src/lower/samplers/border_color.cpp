// Filtering is linear in the border's colour. So the same read through two samplers, whose borders
// are transparent black and opaque white, differs by the border's weight in each channel:
//
//     texel = black + (white - black) * colour
//
// The device itself finds that weight, so this holds for any filter, level, offset and address
// mode, and a channel that the format lacks has none. Cubes have no border.

#include "lower/samplers/steps.hpp"

namespace sinter::lowering {
namespace {

ir::Value load_white_sampler(Sampler& sampler, const state::Sampler::BorderColor& border) {
  Shader& shader = sampler.shader;
  if (!sampler.white_sampler) {
    sampler.white_sampler = shader.add_binding(
        sampler.key + ".customBorderColor", grammar::StorageClass::UniformConstant,
        shader.module().intern({ir::Op::TypeSampler}), {border.set, border.binding});
    shader.add_duty({.topic = ir::Topic::WhiteBorderSampler,
                     .name = sampler.key,
                     .set = border.set,
                     .binding = border.binding,
                     .stage_flags = static_cast<uint32_t>(shader.kind())});
  }
  return shader.builder().load(sampler.white_sampler);
}

/// Whether a float surely is the integer that was meant.
bool is_exact_integer(float number, bool is_signed) {
  constexpr float kLimit = 1 << 24;
  return number < kLimit && (is_signed ? number > -kLimit : number >= 0) &&
         number == static_cast<float>(static_cast<int32_t>(number));
}

Term load_border_color(const Sampler& sampler, const state::Sampler::BorderColor& border,
                       Number number) {
  if (!border.uint32.empty()) {
    if (number.is_float()) sampler.refuse("customBorderColor.uint32", "the image holds floats");
    const std::vector<double> bits(border.uint32.begin(), border.uint32.end());
    return constant(sampler.builder(), {.is_signed = number.is_signed}, bits).to(number);
  }
  for (const float lane : border.float32.values) {
    if (number.is_float() || is_exact_integer(lane, number.is_signed)) continue;
    sampler.refuse("customBorderColor.float32",
                   "the image holds integers, so give whole numbers that fit 24 bits, or uint32");
  }
  return sampler.load(border.float32, "customBorderColor.float32", 4).to(number);
}

}  // namespace

Texel read_with_border(Sampler& sampler, ImageRead read) {
  ir::Builder& builder = sampler.builder();
  const auto& border = sampler.state.custom_border_color;
  const Texel black = read.build(builder);
  if (!border || read.image_type(builder.module()).dim() == grammar::Dim::Cube) return black;
  if (read.reference) {
    sampler.refuse("customBorderColor", sampler.shader.description(),
                   " compares depths, so compareEnable must be lowered too");
  }
  read.handle = read.with_sampler(builder, load_white_sampler(sampler, *border));
  read.residency_type = {};
  const Term white = read.build(builder).value;
  Term color = load_border_color(sampler, *border, white.number());
  if (read.component) color = color.at({builder, read.component});
  const Term mixed = black.value + (white - black.value) * color;
  // Away from the border even an infinity stays as it is.
  return {select(equal(white, black.value), black.value, mixed), black.residency};
}

}  // namespace sinter::lowering
