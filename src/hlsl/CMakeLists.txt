sinter_add_part(hlsl USES sinter_descriptors SOURCES
  check_legal.cpp find_needed_loops.cpp flatten_resource_arrays.cpp legalize.cpp mend_interface.cpp
  mend_operands.cpp refer_to_buffers.cpp resolve_choices.cpp resources.cpp settle_pointers.cpp
  share_copied_arrays.cpp split_parameters.cpp unpin_functions.cpp)
