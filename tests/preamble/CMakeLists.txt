sinter_add_test(preamble
                SOURCES command_test.cpp floats_test.cpp generator.cpp hoist_test.cpp judge.cpp
                        prepare_test.cpp
                LIBRARIES sinter::sinter sinter_verifier)
target_compile_definitions(preamble_test PRIVATE SINTER_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(preamble_test sinter_cli)
set_property(TEST preamble APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt LP_NUM_THREADS=0)
