sinter_add_part(lower USES sinter_rewrite SOURCES
  block_layout.cpp shader.cpp term.cpp values.cpp)
add_subdirectory(raster)
