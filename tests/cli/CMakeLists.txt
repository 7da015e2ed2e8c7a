sinter_add_test(cli SOURCES files_test.cpp glsl_test.cpp options_test.cpp output_test.cpp
                LIBRARIES sinter::sinter)
target_compile_definitions(cli_test PRIVATE SINTER_BUILD_DIR="${PROJECT_BINARY_DIR}"
                                            SINTER_CMAKE="${CMAKE_COMMAND}")
add_dependencies(cli_test sinter_installed)
