sinter_add_part(spirv USES sinter_ir SOURCES
  block_reader.cpp debug_size.cpp decoder.cpp decoration_groups.cpp emitter.cpp escapes.cpp flow_graph.cpp
  function_reader.cpp function_writer.cpp legalize_composites.cpp
  legalize_exits.cpp legalize_indices.cpp legalize_interfaces.cpp mend_kernels.cpp reader.cpp
  region_reader.cpp writer.cpp
  structure/arrange.cpp structure/convergence.cpp structure/dispatch.cpp
  structure/goto_branches.cpp structure/goto_reader.cpp structure/loop_forest.cpp structure/place.cpp)
