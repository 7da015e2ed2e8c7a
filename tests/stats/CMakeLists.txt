sinter_add_test(stats SOURCES stats_test.cpp timing_test.cpp
                LIBRARIES sinter_stats nlohmann_json::nlohmann_json)
target_compile_definitions(stats_test PRIVATE SINTER_BUILD_DIR="${PROJECT_BINARY_DIR}"
                           SINTER_SWIFTSHADER_ICD="${SINTER_SWIFTSHADER_ICD}")
add_dependencies(stats_test sinter_cli)
