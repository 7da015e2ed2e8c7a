// A sampler's bias is added to the level of detail, wherever that comes from. The level is the
// logarithm of the gradients, so those are scaled instead. A gather has no level, unless an
// extension gives it an operand for one.

#include "lower/samplers/levels.hpp"
#include "lower/samplers/steps.hpp"

namespace sinter::lowering {
namespace {

Term load_bias(const Sampler& sampler) {
  return sampler.load(sampler.state.mip_lod_bias.value_or(state::Value()), "mipLodBias");
}

void scale_by_bias(const Sampler& sampler, ir::Value& operand) {
  const Term old(sampler.builder(), operand);
  const Term factor = apply(ir::Op::GlslExp2, {load_bias(sampler)});
  operand = (old.to(kFloat) * factor).to(old.number()).value();
}

}  // namespace

void add_lod_bias(Sampler& sampler, ImageRead& read) {
  if (read.grad_x) {
    scale_by_bias(sampler, read.grad_x);
    scale_by_bias(sampler, read.grad_y);
  } else if (ir::Value& operand = read.lod ? read.lod : read.bias) {
    operand = sum({floats_of(sampler.builder(), operand), load_bias(sampler)}).value();
  } else if (read.kind == ImageRead::Kind::Sample) {
    read.bias = load_bias(sampler).value();
  }
}

// Scaling the coordinate scales its gradients, and leaves the device to choose the level. That does
// nothing to the direction of a cube, and a sampler for comparing has lost its rules for choosing.
Texel query_lod(Sampler& sampler, ImageRead query) {
  const bool is_cube = query.image_type(sampler.shader.module()).dim() == grammar::Dim::Cube;
  if (!sampler.state.compare_enable) {
    if (!sampler.state.mip_lod_bias) return query.build(sampler.builder());
    if (!is_cube) {
      scale_by_bias(sampler, query.coordinate);
      return query.build(sampler.builder());
    }
    if (!sampler.state.mipmap_mode) {
      sampler.refuse("mipmapMode", "is needed, with any minLod and maxLod, as ",
                     sampler.shader.description(), " queries the level of a cube");
    }
  }
  const Term own = query.build(sampler.builder()).value;
  const Term lod = sum({own[1].to(kFloat), load_bias(sampler)});
  const Term level = level_for(sampler, query, clamp_lod(sampler, query, lod));
  return {join({level, lod}).to(own.number())};
}

}  // namespace sinter::lowering
