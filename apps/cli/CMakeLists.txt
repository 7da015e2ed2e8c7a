# What every command shares. The compiled fmt library would bring in the shared C++ runtime.
add_library(sinter_cli_common STATIC
  batch.cpp command.cpp console.cpp depfile.cpp files.cpp glsl_plugin.cpp input.cpp
  optimizer_options.cpp output.cpp plugins.cpp preamble.cpp sources.cpp suggest.cpp summaries.cpp
  uniforms.cpp)
target_include_directories(sinter_cli_common PUBLIC ..)
target_link_libraries(
  sinter_cli_common
  PUBLIC sinter_json sinter_platform fmt::fmt-header-only
  PRIVATE sinter_warnings CLI11::CLI11 Threads::Threads)

cmake_path(ABSOLUTE_PATH SINTER_INSTALL_PLUGINDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE plugin_dir)
cmake_path(RELATIVE_PATH plugin_dir BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR})
if(glslang_FOUND)
  set(plugin $<TARGET_FILE_NAME:sinter_glsl_plugin>)
endif()
set_property(
  SOURCE glsl_plugin.cpp plugins.cpp
  PROPERTY COMPILE_DEFINITIONS SINTER_PLUGIN_DIR="${plugin_dir}"
           SINTER_GLSL_PLUGIN="${plugin}")

add_subdirectory(report)
add_subdirectory(stats)
add_subdirectory(verify)
# A program writes the manual, so it must run here.
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(manual)
endif()

add_library(sinter_cli_commands STATIC
  build.cpp info.cpp info_report.cpp link.cpp link_json.cpp observer.cpp opt.cpp print.cpp)
target_link_libraries(sinter_cli_commands PUBLIC sinter_cli_common
                      PRIVATE sinter_cli_report sinter_cli_stats sinter_cli_verify sinter_warnings)
# Optimising the JSON library takes far longer than running it.
set_property(SOURCE info_report.cpp link_json.cpp
             PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>)

add_executable(sinter_cli main.cpp)
add_executable(sinter::cli ALIAS sinter_cli)
# The linker keeps the first copy of a template, so the optimised ones go first.
target_link_libraries(sinter_cli PRIVATE sinter_cli_common sinter_cli_commands sinter_warnings)
set_target_properties(sinter_cli PROPERTIES OUTPUT_NAME sinter EXPORT_NAME cli
                                            RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
sinter_make_program(sinter_cli)

if(glslang_FOUND)
  add_dependencies(sinter_cli sinter_glsl_plugin)
endif()
if(glslang_FOUND AND NOT SINTER_STATIC_RUNTIME)
  # glslang and the Vulkan driver of a newer prefix need that prefix's C++ runtime.
  set_target_properties(sinter_cli PROPERTIES BUILD_RPATH $<TARGET_FILE_DIR:glslang::glslang>)
endif()

install(TARGETS sinter_cli EXPORT sinter)
