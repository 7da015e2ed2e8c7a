sinter_add_part(link USES sinter_rewrite SOURCES
  accesses.cpp
  backward.cpp
  boundary.cpp
  forward.cpp
  interface.cpp
  lanes.cpp
  mover.cpp
  pack.cpp
  report.cpp
  route_outputs.cpp
  scalarize.cpp
  vectorize.cpp)
