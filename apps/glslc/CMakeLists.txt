add_executable(sinter_glslc build.cpp command_line.cpp flags.cpp main.cpp reporter.cpp)
target_link_libraries(sinter_glslc PRIVATE sinter_cli_common sinter_warnings)
set_target_properties(sinter_glslc PROPERTIES OUTPUT_NAME sinter-glslc
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(sinter_glslc sinter_glsl_plugin)
add_dependencies(sinter_installed sinter_glslc)

sinter_make_program(sinter_glslc)
if(NOT SINTER_STATIC_RUNTIME)
  # The glslang of a newer prefix needs that prefix's C++ runtime.
  set_target_properties(sinter_glslc PROPERTIES BUILD_RPATH $<TARGET_FILE_DIR:glslang::glslang>)
endif()

install(TARGETS sinter_glslc)
