sinter_add_test(dropin SOURCES dropin_test.cpp LIBRARIES sinter::sinter sinter_device)
target_compile_definitions(dropin_test PRIVATE SINTER_PROGRAM="$<TARGET_FILE:sinter_cli>"
                                               SINTER_OPT="$<TARGET_FILE:sinter_opt_program>")
add_dependencies(dropin_test sinter_cli sinter_opt_program)
