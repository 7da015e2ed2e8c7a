# Up to GCC 13, the sanitisers misread the bounds of a loaded library's thread-local block when it
# starts 16 bytes into a page, and the leak check then crashes (google/sanitizers#1322). With
# intercept_tls_get_addr=0 they do not look for those bounds, and still report leaks.
set(SINTER_TEST_ENVIRONMENT
    VK_ICD_FILENAMES=${SINTER_LAVAPIPE_ICD} VK_DRIVER_FILES=${SINTER_LAVAPIPE_ICD}
    MESA_SHADER_CACHE_DISABLE=true
    ASAN_OPTIONS=intercept_tls_get_addr=0
    TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver-races.supp
    LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver-leaks.supp)

# GoogleTest's headers, read once for every suite.
file(CONFIGURE OUTPUT headers.cpp CONTENT "")
add_library(sinter_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
target_link_libraries(sinter_test_headers PRIVATE GTest::gmock)
target_compile_options(sinter_test_headers PRIVATE -O0)
target_precompile_headers(sinter_test_headers PRIVATE <gmock/gmock.h> <filesystem> <span>)

# sinter_add_test(NAME SOURCES file... [LIBRARIES target...])
#
# Makes the GoogleTest program NAME_test, which `./dev test NAME` builds and runs, on lavapipe and
# in the calling folder. Its sources see that folder as the macro SINTER_TEST_DIR.
function(sinter_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} sinter_test_support sinter_warnings
                                             GTest::gmock GTest::gtest_main)
  target_compile_definitions(${name}_test PRIVATE SINTER_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  # Optimising assertions takes far longer than running them.
  target_compile_options(${name}_test PRIVATE -O0)
  target_precompile_headers(${name}_test REUSE_FROM sinter_test_headers)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${SINTER_TEST_ENVIRONMENT}")
endfunction()

# These suites compile Sinter's own inline code, so every sanitiser stays on for them.
foreach(suite support api eval fuzz ir passes rewrite text)
  add_subdirectory(${suite})
endforeach()

# The rest is test code alone, in which looking for undefined behaviour only slows the build.
add_compile_options(-fno-sanitize=undefined,float-cast-overflow)
foreach(suite adopt bake bench bindings blend cases cli control-flow device docs dropin glslc layer
              link lower platforms preamble random raster report samplers spirv stats)
  add_subdirectory(${suite})
endforeach()
