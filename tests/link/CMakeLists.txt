add_library(sinter_link_judge STATIC generator.cpp judge.cpp stage_writer.cpp varyings.cpp)
target_link_libraries(sinter_link_judge PUBLIC sinter::sinter sinter_test_support sinter_verifier
                                        PRIVATE sinter_warnings)

add_executable(sinter_link_soak soak.cpp)
target_link_libraries(sinter_link_soak PRIVATE sinter_link_judge sinter_cli_common sinter_warnings)

# The time goes in glslang and the driver.
target_compile_options(sinter_link_judge PRIVATE -O0)
target_compile_options(sinter_link_soak PRIVATE -O0)

sinter_add_test(link
  SOURCES command_test.cpp fixture.cpp floats_test.cpp match_test.cpp optimise_test.cpp
          pack_test.cpp random_test.cpp tessellation_test.cpp
  LIBRARIES sinter_link_judge)
target_compile_definitions(link_test PRIVATE SINTER_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(link_test sinter_cli)
set_property(TEST link APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt LP_NUM_THREADS=0)
