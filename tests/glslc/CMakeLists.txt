sinter_add_test(glslc SOURCES glslc_test.cpp reference_test.cpp)
target_compile_definitions(glslc_test PRIVATE SINTER_BUILD_DIR="${PROJECT_BINARY_DIR}"
                                              SINTER_CMAKE="${CMAKE_COMMAND}")
add_dependencies(glslc_test sinter_cli sinter_glslc)
