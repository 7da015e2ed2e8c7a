sinter_add_part(descriptors USES sinter_opt SOURCES
  combine_samplers.cpp derivatives.cpp flatten.cpp heirs.cpp passes.cpp
  paths.cpp resolve_conflicts.cpp shapes.cpp split_samplers.cpp switch_on_indices.cpp)
