#include "lower/raster/rasterization.hpp"

#include "lower/raster/steps.hpp"

namespace sinter::lowering {

void lower_rasterization(Shaders shaders, const state::Rasterization& state) {
  Pipeline pipeline{shaders};
  for (Shader& shader : shaders) {
    switch (shader.kind()) {
      case ShaderStage::Fragment: pipeline.fragment = &shader; break;
      case ShaderStage::TessellationControl:
      case ShaderStage::Task: pipeline.last = nullptr; break;
      default: pipeline.last = &shader;
    }
  }
  // A new back colour copies the qualifiers of the front.
  lower_flat_shading(pipeline, state);
  lower_two_sided_colors(pipeline, state);
  // Clip distances get their Locations before transform feedback's copies take any.
  lower_clipping(pipeline, state);
  lower_color_clamp(pipeline, state);
  lower_point_size(pipeline, state);
  lower_point_sprites(pipeline, state);
  // Planes have seen Position, and the flip reaches the reads that the others added.
  lower_coordinates(pipeline, state);
}

}  // namespace sinter::lowering
