// An image view's swizzle moves whole channels, so it may as well follow the filter. A gather reads
// the channel that its own stands for. A comparison gives the red of (result, 0, 0, 1).

#include "lower/samplers/steps.hpp"

namespace sinter::lowering {
namespace {

/// For each channel, its place in (r, g, b, a, 0, 1).
using Picks = std::array<uint32_t, 4>;
constexpr uint32_t kPickZero = 4;

Picks picks_of(const state::Swizzle& components) {
  // VkComponentSwizzle is IDENTITY, ZERO, ONE, R, G, B, A.
  Picks picks = components;
  for (uint32_t i = 0; i < 4; ++i) picks[i] = picks[i] == 0 ? i : (picks[i] + 3) % 6;
  return picks;
}

Texel gather_channel(ir::Builder& builder, ImageRead read, uint32_t pick) {
  read.component = constant(builder, kInt, {pick < kPickZero ? pick : 0.0}).value();
  Texel texel = read.build(builder);
  if (pick >= kPickZero) texel.value = texel.value.like(pick - kPickZero);
  return texel;
}

Texel gather_swizzled(ir::Builder& builder, const ImageRead& read, const Picks& picks) {
  if (const auto channel = ir::known_index(builder.module(), read.component))
    return gather_channel(builder, read, picks[*channel % 4]);
  // A specialisation constant.
  Texel texel = gather_channel(builder, read, picks[0]);
  for (uint32_t i = 1; i < 4; ++i) {
    texel.value = select({equal(Term(builder, read.component), i),
                          gather_channel(builder, read, picks[i]).value, texel.value});
  }
  return texel;
}

}  // namespace

bool is_identity(const state::Swizzle& components) {
  return picks_of(components) == Picks{0, 1, 2, 3};
}

Texel read_swizzled(Sampler& sampler, ImageRead read) {
  ir::Builder& builder = sampler.builder();
  const Picks picks = picks_of(sampler.state.components);
  if (read.component) return gather_swizzled(builder, read, picks);
  Texel texel = read.build(builder);
  if (read.reference) {
    if (picks[0] != 0) texel.value = texel.value.like(picks[0] == 3 || picks[0] == 5 ? 1 : 0);
  } else if (read.kind != ImageRead::Kind::QueryLod) {
    const Term constants = constant(builder, texel.value.number(), {0, 1});
    texel.value = {builder, builder.build(ir::Op::VectorShuffle, read.texel_type,
                                          {texel.value.value(), constants.value()}, picks)};
  }
  return texel;
}

}  // namespace sinter::lowering
