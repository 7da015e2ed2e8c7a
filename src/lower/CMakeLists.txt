sinter_add_part(lower USES sinter_rewrite SOURCES
  block_layout.cpp shader.cpp term.cpp values.cpp
  conversion.cpp formats.cpp small_floats.cpp vertex_attributes.cpp
  color/advanced_blend.cpp color/attachment.cpp color/blend.cpp color/color_output.cpp
  color/coverage.cpp color/destination.cpp color/outputs.cpp color/pixel_center.cpp color/plan.cpp)
add_subdirectory(raster)
