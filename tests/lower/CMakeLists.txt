sinter_add_test(lower SOURCES command_test.cpp errors_test.cpp schema_test.cpp values_test.cpp
                              waste_test.cpp LIBRARIES sinter_cli_common)
target_compile_definitions(lower_test PRIVATE SINTER_BUILD_DIR="${PROJECT_BINARY_DIR}"
                                              SINTER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(lower_test sinter_cli)
