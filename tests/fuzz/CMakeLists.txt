add_library(sinter_fuzz_targets STATIC seeds.cpp targets.cpp)
target_link_libraries(
  sinter_fuzz_targets
  PUBLIC sinter::sinter sinter_test_support
  PRIVATE sinter_generator sinter_sandbox SPIRV-Headers::SPIRV-Headers sinter_warnings)

add_executable(sinter_write_seeds EXCLUDE_FROM_ALL write_seeds.cpp)
target_link_libraries(sinter_write_seeds PRIVATE sinter_fuzz_targets sinter_generator
                                                 sinter_warnings)

# These link only in the `fuzz` preset, which has clang and instruments the library.
foreach(target spirv text)
  add_executable(${target}_fuzzer EXCLUDE_FROM_ALL ${target}_fuzzer.cpp)
  target_link_libraries(${target}_fuzzer PRIVATE sinter_fuzz_targets SPIRV-Headers::SPIRV-Headers
                                                 sinter_warnings)
  # A mutator's own branches are not coverage, and it may hold any opcode in an enum.
  target_compile_options(${target}_fuzzer PRIVATE -fno-sanitize=all)
  target_link_options(${target}_fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()

sinter_add_test(fuzz SOURCES fuzz_test.cpp LIBRARIES sinter_fuzz_targets)
