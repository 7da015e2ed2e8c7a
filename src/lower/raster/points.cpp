// Point size and point sprites.

#include "lower/raster/outputs.hpp"
#include "lower/raster/steps.hpp"
#include "lower/values.hpp"
#include "stage/accesses.hpp"
#include "stage/ports.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::BuiltIn;
using grammar::Capability;
using grammar::StorageClass;
using PointSize = state::Rasterization::PointSize;

std::optional<float> literal_of(const std::optional<state::Value>& value) {
  if (!value || value->from != state::Value::From::Literal) return std::nullopt;
  return value->values.empty() ? 0 : value->values.front();
}

/// Not one clamp, which is undefined if the limits cross.
Term final_size(Shader& shader, const PointSize& state, Term size) {
  if (state.size) size = load_value(shader, *state.size, "pointSize.size", 0, 1);
  if (state.min) size = max(size, load_value(shader, *state.min, "pointSize.min", 0, 1));
  if (state.max) size = min(size, load_value(shader, *state.max, "pointSize.max", 0, 1));
  return size;
}

Value point_size_output(Shader& shader) {
  if (shader.kind() != ShaderStage::Vertex) {
    shader.require_feature(shader.kind() == ShaderStage::Geometry
                               ? Capability::GeometryPointSize
                               : Capability::TessellationPointSize,
                           "shaderTessellationAndGeometryPointSize");
  }
  if (const Value declared = loose_output(shader, BuiltIn::PointSize)) return declared;
  return add_built_in_output(shader, BuiltIn::PointSize, type_of(shader.module(), kFloat));
}

void replace_by_point_coord(Shader& shader, const Leaf& leaf) {
  ir::Module& module = shader.module();
  replace_reads(shader, leaf.place, [&](const Access& /*access*/) {
    const Term point = shader.load(
        shader.built_in(StorageClass::Input, BuiltIn::PointCoord, type_of(module, kFloat, 2)));
    return join({point, 0, 1}).slice(leaf.component(), leaf.lanes);
  });
  // Then the stage before need not write it. A Sample input turns on sample shading.
  if (leaf.place.path.empty() && !leaf.qualifiers.has(Qualifier::Sample))
    module.remove(leaf.place.variable);
}

}  // namespace

void lower_point_size(const Pipeline& pipeline, const state::Rasterization& state) {
  if (!state.point_size) return;
  const PointSize& size = *state.point_size;
  const std::optional<float> low = literal_of(size.min);
  const std::optional<float> high = literal_of(size.max);
  if (low && high && *low > *high) bad_state("pointSize.min", "is above pointSize.max");
  if (pipeline.last == nullptr) return;

  Shader& shader = *pipeline.last;
  const bool is_written = find_written(shader, BuiltIn::PointSize).has_value();
  if (is_written && !size.size && !size.min && !size.max) return;
  expect_exits(shader, "pointSize");
  const Place output{point_size_output(shader)};
  const auto finish = [&](const Term& own) { return final_size(shader, size, own); };
  if (is_written) {
    capture_apart(shader, output.variable);
    edit_output(shader, output, finish);
  } else {
    shader.at_exits([&] { shader.store(output, finish(constant(shader.builder(), kFloat, {1}))); });
  }
}

void lower_point_sprites(const Pipeline& pipeline, const state::Rasterization& state) {
  if (pipeline.fragment == nullptr) return;
  for (const uint32_t location : distinct(state.point_sprite_locations)) {
    for (const Leaf& leaf :
         pipeline.fragment->floats_at("pointSpriteLocations", StorageClass::Input, location)) {
      replace_by_point_coord(*pipeline.fragment, leaf);
    }
  }
}

}  // namespace sinter::lowering
