#include "lower/raster/rasterization.hpp"

#include "lower/raster/steps.hpp"

namespace sinter::lowering {

void lower_rasterization(Shaders shaders, const PipelineState& whole) {
  const state::Rasterization& state = whole.rasterization;
  Pipeline pipeline{shaders};
  for (Shader& shader : shaders) {
    switch (shader.kind()) {
      case ShaderStage::Fragment: pipeline.fragment = &shader; break;
      case ShaderStage::TessellationControl:
      case ShaderStage::Task: pipeline.last = nullptr; break;
      default: pipeline.last = &shader;
    }
  }
  for (const auto& color : state.two_sided_colors) pipeline.reserved.add(color.back_location);
  // It judges the shader's own discards, so it comes before any that are added.
  delay_tests_for_depth_clamp(pipeline, whole);
  // A new back colour copies the qualifiers of the front.
  lower_flat_shading(pipeline, state);
  lower_two_sided_colors(pipeline, state);
  // Clip distances get their Locations before transform feedback's copies take any.
  lower_clipping(pipeline, state);
  lower_culling(pipeline, state);
  discard_clipped(pipeline);
  lower_color_clamp(pipeline, state);
  lower_point_size(pipeline, state);
  lower_point_sprites(pipeline, state);
  // Planes have seen Position, and the flip reaches the reads that the others added.
  lower_coordinates(pipeline, state);
  // Each of these sees the Position that the step before it left.
  lower_pre_rotation(pipeline, state);
  lower_depth_clamp(pipeline, whole);
}

}  // namespace sinter::lowering
