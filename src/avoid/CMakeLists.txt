sinter_add_part(avoid USES sinter_ir SOURCES
  default_switches.cpp mixed_signs.cpp scratch.cpp struct_phis.cpp undefs.cpp)
