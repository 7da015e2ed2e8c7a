add_executable(sinter_opt_program command_line.cpp flags.cpp main.cpp steps.cpp values.cpp)
target_link_libraries(sinter_opt_program PRIVATE sinter_cli_common sinter_warnings)
set_target_properties(sinter_opt_program PROPERTIES OUTPUT_NAME sinter-opt
                                                    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(SINTER_STATIC_RUNTIME)
  target_link_options(sinter_opt_program
                      PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()

install(TARGETS sinter_opt_program)
