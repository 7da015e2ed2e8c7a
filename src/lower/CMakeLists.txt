sinter_add_part(lower USES sinter_descriptors SOURCES
  conversion.cpp formats.cpp setting.cpp shader.cpp small_floats.cpp values.cpp
  vertex_attributes.cpp
  bindings/ledger.cpp bindings/lower_bindings.cpp bindings/tables.cpp
  color/advanced_blend.cpp color/attachment.cpp color/blend.cpp color/channel_map.cpp
  color/color_output.cpp color/coverage.cpp color/destination.cpp color/device_blend.cpp
  color/duties.cpp color/effect.cpp color/outputs.cpp color/pixel_center.cpp color/plan.cpp
  raster/carrier.cpp raster/clip_discard.cpp raster/clipping.cpp raster/culling.cpp
  raster/depth_clamp.cpp raster/distances.cpp raster/pre_rotation.cpp raster/turn.cpp
  raster/colors.cpp raster/coordinates.cpp raster/outputs.cpp raster/points.cpp
  raster/rasterization.cpp
  samplers/border_color.cpp samplers/compare.cpp samplers/levels.cpp
  samplers/lod_bias.cpp samplers/samplers.cpp samplers/sources.cpp samplers/swizzle.cpp)
