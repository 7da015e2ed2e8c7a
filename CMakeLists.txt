cmake_minimum_required(VERSION 3.25)
project(
  Sinter
  VERSION 0.1.0
  DESCRIPTION "A SPIR-V shader compiler"
  LANGUAGES CXX)

include(CMakeDependentOption)

option(SINTER_BUILD_CLI "Build the sinter program" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(SINTER_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL}
                       SINTER_BUILD_CLI OFF)
cmake_dependent_option(SINTER_BUILD_NPM "Build the npm package" OFF EMSCRIPTEN OFF)
option(SINTER_STATIC_RUNTIME "Link the C++ runtime into the program, which then starts sooner" ON)
option(SINTER_UNITY_LIBRARY "Compile each folder of the library as one unit" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# Most of a file's compile time goes in the standard library's templates, so each target is compiled
# as one unit.
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each target as one unit")
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0 CACHE STRING "The files in a unit; 0 for all")
endif()

include(cmake/Warnings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Platforms.cmake)
include(cmake/Libraries.cmake)
include(cmake/SinterShaders.cmake)

add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL OR SINTER_BUILD_CLI)
  include(cmake/Install.cmake)
endif()

if(SINTER_BUILD_CLI)
  add_subdirectory(apps/platform)
  if(glslang_FOUND)
    add_subdirectory(apps/glsl)
  endif()
  add_subdirectory(apps/device)
  add_subdirectory(apps/verify)
  add_subdirectory(apps/stats)
  add_subdirectory(apps/json)
  add_subdirectory(apps/cli)
  add_subdirectory(apps/dropin)
  if(glslang_FOUND)
    add_subdirectory(apps/glslc)
  endif()
  add_subdirectory(apps/layer)
  add_dependencies(sinter_installed sinter_cli sinter_opt_program sinter_layer)
endif()

if(SINTER_BUILD_NPM AND NOT SINTER_BUILD_CLI)
  add_subdirectory(apps/json EXCLUDE_FROM_ALL)
endif()
if(SINTER_BUILD_NPM OR SINTER_BUILD_TESTS)
  add_subdirectory(bindings/js EXCLUDE_FROM_ALL)
endif()

if(SINTER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
elseif(PROJECT_IS_TOP_LEVEL AND CMAKE_CROSSCOMPILING AND EXISTS ${PROJECT_SOURCE_DIR}/tests)
  enable_testing()
  add_subdirectory(tests/platforms EXCLUDE_FROM_ALL)
endif()
