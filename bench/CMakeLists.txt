find_program(SINTER_SPIRV_OPT spirv-opt REQUIRED)

add_executable(sinter_bench
  bake.cpp check.cpp create.cpp layer.cpp link.cpp machine.cpp main.cpp pipelines.cpp scaling.cpp
  sets.cpp shared.cpp speed.cpp startup.cpp state.cpp variants.cpp flags.cpp interface.cpp)
target_link_libraries(sinter_bench PRIVATE sinter_cli_stats sinter_dropin sinter_test_support
                                           sinter_warnings SPIRV-Tools-opt)
target_compile_definitions(sinter_bench PRIVATE SINTER_PROGRAM="$<TARGET_FILE:sinter_cli>"
                                                SINTER_OPT="$<TARGET_FILE:sinter_opt_program>"
                                                SINTER_SPIRV_OPT="${SINTER_SPIRV_OPT}")
target_compile_definitions(sinter_bench PRIVATE SINTER_LAYER_PATH="$<TARGET_FILE_DIR:sinter_layer>")
add_dependencies(sinter_bench sinter_cli sinter_layer sinter_opt_program)
# As for the tests' own code.
target_compile_options(sinter_bench PRIVATE -fno-sanitize=undefined,float-cast-overflow)
