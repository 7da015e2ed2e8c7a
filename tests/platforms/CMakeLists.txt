# What ./dev cross runs on other platforms. The host builds the digest, to compare with.
add_executable(sinter_digest digest.cpp ../support/files.cpp)
target_include_directories(sinter_digest PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(sinter_digest PRIVATE sinter::sinter sinter_warnings)
sinter_embed_runtime(sinter_digest)
if(EMSCRIPTEN)
  target_link_options(sinter_digest PRIVATE -O1 -sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME)
endif()

add_library(sinter_portable_support OBJECT EXCLUDE_FROM_ALL deferred_validation.cpp)
target_include_directories(sinter_portable_support PUBLIC ${PROJECT_SOURCE_DIR}/apps
                                                          ${PROJECT_SOURCE_DIR})
target_link_libraries(sinter_portable_support PUBLIC sinter::sinter sinter_support sinter_warnings)

if(NOT CMAKE_CROSSCOMPILING OR NOT SINTER_BUILD_CLI)
  return()
endif()

# The suites that need neither glslang nor a driver. Optimising assertions takes far longer than
# running them.
add_compile_options(-O0)
target_sources(sinter_portable_support PRIVATE ../support/files.cpp)
find_path(SINTER_GOOGLETEST_SOURCES googlemock/src/gmock-all.cc PATHS /usr/src/googletest
          NO_CMAKE_FIND_ROOT_PATH)
if(NOT SINTER_GOOGLETEST_SOURCES)
  return()
endif()
set(gtest ${SINTER_GOOGLETEST_SOURCES}/googletest)
set(gmock ${SINTER_GOOGLETEST_SOURCES}/googlemock)
add_library(sinter_googletest STATIC ${gtest}/src/gtest-all.cc ${gmock}/src/gmock-all.cc
                                     ${gmock}/src/gmock_main.cc)
target_include_directories(sinter_googletest SYSTEM PUBLIC ${gtest}/include ${gmock}/include
                                                    PRIVATE ${gtest} ${gmock})
target_compile_options(sinter_googletest PRIVATE -w)

add_custom_target(sinter_portable_tests)
function(sinter_add_portable_test name)
  cmake_path(SET folder NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../${name})
  list(TRANSFORM ARGN PREPEND ${folder}/)
  add_executable(${name}_test ${ARGN})
  target_link_libraries(${name}_test PRIVATE sinter_portable_support sinter_googletest sinter_json)
  target_compile_definitions(${name}_test PRIVATE SINTER_TEST_DIR="${folder}"
                                                  SINTER_TEST_WITHOUT_DEVICE)
  sinter_embed_runtime(${name}_test)
  add_dependencies(sinter_portable_tests ${name}_test)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
endfunction()

sinter_add_portable_test(api abi_test.cpp)
sinter_add_portable_test(eval elementary_test.cpp)
sinter_add_portable_test(ir editing_test.cpp verifier_test.cpp)
sinter_add_portable_test(passes case_file.cpp passes_test.cpp scaffold.cpp stages_test.cpp)
sinter_add_portable_test(text numbers_test.cpp text_test.cpp)
