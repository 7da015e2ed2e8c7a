# A user's project. It is in C alone unless WITH_CXX is set.
cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES C)
if(WITH_CXX)
  enable_language(CXX)
endif()

if(SINTER_GIT)
  include(FetchContent)
  FetchContent_Declare(sinter GIT_REPOSITORY "${SINTER_GIT}" GIT_TAG "${SINTER_TAG}")
  FetchContent_MakeAvailable(sinter)
elseif(SINTER_SOURCE)
  add_subdirectory("${SINTER_SOURCE}" sinter)
else()
  find_package(Sinter 0.1 REQUIRED)
endif()

if(CMAKE_BUILD_TYPE OR CMAKE_CXX_STANDARD OR CMAKE_INSTALL_LIBDIR OR TARGET sinter_cli)
  message(FATAL_ERROR "Sinter brought more than its library")
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE sinter::sinter)
target_compile_options(game PRIVATE -std=c99 -Wall -Wextra -pedantic -Werror)
sinter_add_shaders(game EMBED SOURCES shaders/scale.comp INCLUDE_DIRECTORIES shaders/include)
sinter_add_shaders(game SOURCES shaders/scene.vert shaders/scene.frag STATE shaders/state.json
                   INCLUDE_DIRECTORIES shaders/include
                   OPTIONS "$<$<PLATFORM_ID:Linux>:-Os;--strip-debug>" $<$<CONFIG:Debug>:-O0>)
sinter_add_shaders(game LINK SOURCES shaders/scene.vert shaders/scene.frag
                   INCLUDE_DIRECTORIES shaders/include LAYOUT shaders/layout.json
                   OUTPUT_DIRECTORY linked)

add_executable(optimize examples/optimize.c)
target_link_libraries(optimize PRIVATE sinter::shared)

if(WITH_CXX)
  add_executable(custom_pass examples/custom_pass.cpp)
  target_link_libraries(custom_pass PRIVATE sinter::sinter)
endif()
