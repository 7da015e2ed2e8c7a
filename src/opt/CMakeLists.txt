sinter_add_part(opt USES sinter_stage SOURCES
  elide_copies.cpp fold_ranges.cpp fold_uniform.cpp form_selects.cpp forward_memory.cpp
  hoist_code.cpp inline_calls.cpp inliner.cpp join_scalars.cpp localize_privates.cpp
  merge_branches.cpp narrow_loads.cpp promote_variables.cpp remove_casts.cpp
  remove_dead_code.cpp shrink_callees.cpp
  simplify.cpp split_variables.cpp trim_lanes.cpp unroll_loops.cpp
  copies/arrays.cpp copies/counters.cpp copies/memory_copies.cpp copies/origins.cpp
  copies/pieces.cpp copies/read_in_place.cpp copies/source_loads.cpp copies/tables.cpp)
