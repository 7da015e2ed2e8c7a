add_library(sinter_stats STATIC
  compile_pipelines.cpp creation.cpp effect.cpp figures.cpp jobs.cpp machine.cpp ratio.cpp relay.cpp
  size.cpp timing.cpp workload.cpp)
target_link_libraries(
  sinter_stats
  PUBLIC sinter_verifier
  PRIVATE sinter_warnings)
target_compile_options(sinter_stats PRIVATE $<$<CONFIG:Release>:-O1>)
