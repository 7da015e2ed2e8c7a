sinter_add_part(link USES sinter_stage SOURCES
  affine.cpp backward.cpp boundary.cpp built_ins.cpp captured_blocks.cpp forward.cpp judge_ports.cpp
  lanes.cpp levels.cpp match.cpp mover.cpp pack.cpp propagator.cpp report.cpp route_outputs.cpp
  scalarize.cpp split_accesses.cpp unread.cpp vectorize.cpp
  weighted_sums.cpp)
