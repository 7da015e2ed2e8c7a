sinter_add_part(analysis USES sinter_eval SOURCES
  aliasing.cpp call_graph.cpp cost.cpp lanes.cpp last_bits.cpp layout.cpp locals.cpp memory.cpp
  pinned_arrays.cpp ranges.cpp speculation.cpp timeline.cpp trip_count.cpp uniformity.cpp)
