sinter_add_part(ir SOURCES
  builder.cpp cloner.cpp compact.cpp constants.cpp debug_info.cpp declarations.cpp decorations.cpp
  duties.cpp duty_gaps.cpp import.cpp inlined_locations.cpp kernels.cpp
  module.cpp parameters.cpp placement.cpp
  pointer_cast.cpp restructure.cpp type_check.cpp types.cpp value_table.cpp verifier.cpp)
