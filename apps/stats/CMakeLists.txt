add_library(sinter_stats STATIC
  compile_pipelines.cpp effect.cpp figures.cpp machine.cpp relay.cpp size.cpp)
target_link_libraries(
  sinter_stats
  PUBLIC sinter_verifier
  PRIVATE sinter_warnings)
target_compile_options(sinter_stats PRIVATE $<$<CONFIG:Release>:-O1>)
