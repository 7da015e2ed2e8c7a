add_executable(sinter_opt_program command_line.cpp flags.cpp main.cpp steps.cpp values.cpp)
target_link_libraries(sinter_opt_program PRIVATE sinter_cli_common sinter_warnings)
set_target_properties(sinter_opt_program PROPERTIES OUTPUT_NAME sinter-opt
                                                    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
sinter_make_program(sinter_opt_program)

install(TARGETS sinter_opt_program)
