sinter_add_test(dropin SOURCES dropin_test.cpp stand_in_test.cpp transforms_test.cpp
                LIBRARIES sinter::spirv_tools_opt_static sinter::sinter sinter_device
                          SPIRV-Headers::SPIRV-Headers)
target_compile_definitions(
  dropin_test PRIVATE SINTER_PROGRAM="$<TARGET_FILE:sinter_cli>"
                      SINTER_OPT="$<TARGET_FILE:sinter_opt_program>"
                      $<TARGET_PROPERTY:sinter_stand_in_objects,INTERFACE_COMPILE_DEFINITIONS>)
add_dependencies(dropin_test sinter_cli sinter_opt_program)

# The pass factories that take no argument, as the installed header has them.
file(STRINGS ${SINTER_OPTIMIZER_HEADER} factories REGEX "^Optimizer::PassToken Create.*Pass\\(\\)")
string(REGEX MATCHALL "Create[A-Za-z0-9]*" factories "${factories}")
list(JOIN factories "," factories)
target_compile_definitions(dropin_test PRIVATE SINTER_FACTORIES=${factories})

get_target_property(their_kind SPIRV-Tools-opt TYPE)
if(their_kind STREQUAL "SHARED_LIBRARY" AND TARGET sinter_spirv_tools_opt)
  target_compile_definitions(
    dropin_test PRIVATE SINTER_THEIR_PROGRAMS="$<TARGET_FILE_DIR:SPIRV-Tools-opt>/../bin/"
                        SINTER_STAND_IN="$<TARGET_FILE:sinter_spirv_tools_opt>")
  add_dependencies(dropin_test sinter_spirv_tools_opt)
endif()
