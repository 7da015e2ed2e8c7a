sinter_add_test(lower SOURCES capabilities_test.cpp command_test.cpp errors_test.cpp samplers_test.cpp
                              schema_test.cpp values_test.cpp
                              waste_test.cpp robust_test.cpp variations_test.cpp
                LIBRARIES sinter_cli_common sinter_device)
set_property(TEST lower APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt LP_NUM_THREADS=0)
target_compile_definitions(lower_test PRIVATE SINTER_BUILD_DIR="${PROJECT_BINARY_DIR}"
                                              SINTER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(lower_test sinter_cli)
