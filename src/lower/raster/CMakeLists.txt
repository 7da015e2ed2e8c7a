target_sources(sinter_lower PRIVATE
  accesses.cpp clip_discard.cpp clip_distances.cpp clipping.cpp colors.cpp coordinates.cpp
  locations.cpp outputs.cpp points.cpp rasterization.cpp)
