sinter_add_part(eval USES sinter_ir SOURCES
  compute.cpp constant_composites.cpp defaults.cpp elementary.cpp evaluate.cpp float.cpp
  float_math.cpp integer.cpp linear.cpp numbers.cpp packing.cpp)
