add_executable(sinter_bake_example ${PROJECT_SOURCE_DIR}/examples/bake.cpp)
target_link_libraries(sinter_bake_example PRIVATE sinter::sinter sinter_warnings)
target_compile_options(sinter_bake_example PRIVATE -O0)

sinter_add_test(bake
                SOURCES command_test.cpp guard_test.cpp judge.cpp layouts_test.cpp names_test.cpp
                        random_test.cpp ../preamble/generator.cpp ../preamble/judge.cpp
                LIBRARIES sinter::sinter sinter_judge sinter_verifier)
target_compile_definitions(bake_test PRIVATE SINTER_BUILD_DIR="${PROJECT_BINARY_DIR}"
                           SINTER_BAKE_EXAMPLE="$<TARGET_FILE:sinter_bake_example>")
add_dependencies(bake_test sinter_cli sinter_bake_example)
set_property(TEST bake APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt LP_NUM_THREADS=0)
