// Under sample shading, FragCoord is the sample's position, and a device may interpolate any input
// there. Fixed-function blending would have given all samples one colour, from the pixel's centre.

#include "lower/color/pixel_center.hpp"

#include <algorithm>

#include "analysis/memory.hpp"
#include "analysis/sample_shading.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "support/stack.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::BuiltIn;
using grammar::Decoration;
using grammar::StorageClass;

/// Whether a variable, or a member of a struct, says itself how it gets its value.
bool chooses_interpolation(const ir::Module& module, Value target,
                           std::optional<uint32_t> member = {}) {
  return std::ranges::any_of(
      std::array{Decoration::Flat, Decoration::Centroid, Decoration::BuiltIn,
                 Decoration::PerVertexKHR, Decoration::PerPrimitiveEXT,
                 Decoration::ExplicitInterpAMD},
      [&](Decoration which) { return find_decoration(module, target, which, member).has_value(); });
}

bool points_to_plain_input(const ir::Module& module, Value pointer) {
  for (; module[pointer].is_access_chain(); pointer = module[pointer].pointer()) {
    Value type = pointee_of(module, module[pointer].pointer());
    for (const Value index : module[pointer].indices()) {
      const auto member = static_cast<uint32_t>(known_index(module, index).value_or(0));
      if (module[type].op == Op::TypeStruct && chooses_interpolation(module, type, member))
        return false;
      type = member_type(module, type, member);
    }
  }
  return module[pointer].op == Op::Variable && !chooses_interpolation(module, pointer);
}

Value load_at_center(Shader& shader, Value pointer) {
  if (stack_is_low()) return on_fresh_stack([&] { return load_at_center(shader, pointer); });
  ir::Module& module = shader.module();
  Builder& builder = shader.builder();
  const Value type = pointee_of(module, pointer);
  const TypeFacts number = facts(module, type);
  if (number.kind == ScalarKind::Float && number.width == 32) {
    shader.require(grammar::Capability::InterpolationFunction);
    const Value center = constant(builder, Scalar::Float, {0, 0}).value();
    return builder.build(Op::GlslInterpolateAtOffset, type, {pointer, center});
  }
  const std::optional<uint32_t> count = member_count(module, type);
  if (number.kind != ScalarKind::None || !count) return builder.insert({Op::Load, type, {pointer}});
  std::vector<Value> members;
  for (uint32_t i = 0; i < *count; ++i) {
    const Value part = shader.pointer({pointer, {i}});
    const bool is_plain = points_to_plain_input(module, part);
    members.push_back(is_plain ? load_at_center(shader, part) : builder.load(part));
  }
  return builder.build(Op::CompositeConstruct, type, members);
}

}  // namespace

bool runs_per_sample(const Shader& shader) {
  return std::ranges::any_of(shader.variables(StorageClass::Input), [&](Value input) {
    return analysis::forces_sample_shading(shader.module(), input);
  });
}

void take_inputs_at_pixel_center(Shader& shader) {
  ir::Module& module = shader.module();
  shader.rewrite([&](Value value, const Inst& inst) {
    if (inst.op != Op::Load ||
        analysis::storage_of(module, inst.pointer()) != StorageClass::Input ||
        !points_to_plain_input(module, inst.pointer())) {
      return;
    }
    // This refuses an input that is too large to take apart.
    if (facts(module, inst.type).kind == ScalarKind::None)
      shader.leaves(analysis::root_of(module, inst.pointer()));
    shader.before(value, [&] { module.replace(value, load_at_center(shader, inst.pointer())); });
  });

  const std::optional<Place> position =
      shader.find_built_in(StorageClass::Input, BuiltIn::FragCoord);
  if (!position || !position->path.empty()) return;
  const Value copy = shader.privatize({position->variable}).front();
  shader.at_start([&] {
    const Term sample = shader.load(*position);
    const Term center = apply(Op::GlslFloor, {sample.slice(0, 2)}) + 0.5;
    shader.store({copy, {}}, join({center, sample.slice(2, 2)}));
  });
}

}  // namespace sinter::lowering
