sinter_add_test(report SOURCES diff_test.cpp page_test.cpp LIBRARIES sinter_cli_report)
target_compile_definitions(report_test PRIVATE SINTER_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(report_test sinter_cli)
