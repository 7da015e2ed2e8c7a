add_library(sinter_cli_stats STATIC baking.cpp json.cpp pipelines.cpp report.cpp stats.cpp table.cpp)
target_link_libraries(
  sinter_cli_stats
  PUBLIC sinter_cli_common sinter_stats
  PRIVATE sinter_cli_verify sinter_warnings nlohmann_json::nlohmann_json)
# The time goes in the driver, so optimisation would only slow the build.
target_compile_options(sinter_cli_stats PRIVATE $<$<CONFIG:Release>:-O0>)
