// The level of detail is the logarithm of the gradients' length, so a bias scales them:
//
//     sample(t, p, Bias b)    =>    sample(t, p, Grad dPdx(p) * 2^b, dPdy(p) * 2^b)

#include "descriptors/derivatives.hpp"

#include <array>
#include <optional>
#include <utility>

#include "stage/image_read.hpp"

namespace sinter::descriptors {

using namespace ir;
using stage::ImageRead;
using stage::Term;

bool takes_derivatives(const Module& module, const Inst& inst) {
  const std::optional<ImageRead> read = ImageRead::of(module, inst);
  if (!read) return inst.op == Op::ImageSampleFootprintNV;
  return read->kind == ImageRead::Kind::QueryLod || read->bias ||
         (read->kind == ImageRead::Kind::Sample && !read->lod && !read->grad_x);
}

Value give_gradients(Builder& builder, Value sample) {
  Module& module = builder.module();
  std::optional<ImageRead> read = ImageRead::of(module, module[sample]);
  if (!read || read->kind != ImageRead::Kind::Sample) return sample;
  builder.move_before(sample);
  read->project(builder);
  const Term position = stage::floats_of(builder, read->coordinate).slice(0, read->axes(module));
  std::array gradients = {stage::apply(Op::DPdx, {position}), stage::apply(Op::DPdy, {position})};
  if (const Value bias = std::exchange(read->bias, {})) {
    const Term scale = stage::apply(Op::GlslExp2, {stage::floats_of(builder, bias)});
    for (Term& gradient : gradients) gradient = gradient * scale;
  }
  read->grad_x = gradients[0].value();
  read->grad_y = gradients[1].value();

  const stage::Texel texel = read->build(builder);
  const Value value = texel.value.value();
  if (!texel.residency) {
    module.replace(sample, value);
    return value;
  }
  module.replace(
      sample, builder.build(Op::CompositeConstruct, module[sample].type, {texel.residency, value}));
  return module[value].operand(0);
}

}  // namespace sinter::descriptors
