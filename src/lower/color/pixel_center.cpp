// Under sample shading, FragCoord is the sample's position, and a device may interpolate any input
// there. Fixed-function blending would have given all samples one colour, from the pixel's centre.

#include "lower/color/pixel_center.hpp"

#include <algorithm>

#include "stage/accesses.hpp"
#include "stage/shadows.hpp"
#include "stage/variables.hpp"

namespace sinter::lowering {
namespace {

using grammar::StorageClass;

/// Whether it can be interpolated at an offset, and does not say itself how it gets its value.
bool is_plain_input(const Leaf& leaf) {
  using enum Qualifier;
  return leaf.number == kFloat && !leaf.qualifiers.has({Flat, Centroid, PerVertex, PerPrimitive});
}

ir::Value read_at_center(Shader& shader, Access access) {
  if (access.op == ir::Op::Load && is_plain_input(access.leaves.front())) {
    shader.require(grammar::Capability::InterpolationFunction);
    access.op = ir::Op::GlslInterpolateAtOffset;
    access.argument = constant(shader.builder(), kFloat, {0, 0}).value();
    access.flags = {};
  }
  return access.repeat(shader);
}

}  // namespace

bool runs_per_sample(const Shader& shader) {
  return std::ranges::any_of(shader.variables(StorageClass::Input), [&](ir::Value input) {
    return forces_sample_shading(shader.module(), input);
  });
}

void take_inputs_at_pixel_center(Shader& shader) {
  // An interpolation in the place of a load gives the passes nothing new to do.
  const bool was_untidy = shader.is_untidy;
  for (const Port& port : varyings_of(shader, StorageClass::Input)) {
    if (std::ranges::none_of(port.leaves, is_plain_input)) continue;
    replace_accesses(shader, port, kToVectors,
                     [&](const Access& access) { return read_at_center(shader, access); });
  }
  shader.is_untidy = was_untidy;

  const ir::Value position =
      shader.built_in_variable(StorageClass::Input, grammar::BuiltIn::FragCoord);
  if (!position) return;
  const ir::Value copy = add_shadows(shader, {position}).front();
  shader.at_start([&] {
    const Term sample = shader.load({position});
    const Term center = apply(ir::Op::GlslFloor, {sample.slice(0, 2)}) + 0.5;
    shader.store({copy}, join({center, sample.slice(2, 2)}));
  });
}

}  // namespace sinter::lowering
