enable_language(C)

add_executable(example_optimize ${PROJECT_SOURCE_DIR}/examples/optimize.c)
set_target_properties(example_optimize PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(example_optimize PRIVATE -Wall -Wextra -Wpedantic)
target_link_libraries(example_optimize PRIVATE sinter::sinter)

# Engines build without exceptions, and with warnings of their own.
foreach(name custom_pass fog pipeline variants)
  add_executable(example_${name} ${PROJECT_SOURCE_DIR}/examples/${name}.cpp)
  target_compile_options(example_${name} PRIVATE -O0 -fno-exceptions -fno-rtti -Wall -Wpedantic)
  target_link_libraries(example_${name} PRIVATE sinter::sinter SPIRV-Headers::SPIRV-Headers)
endforeach()

sinter_add_test(api SOURCES abi_test.cpp c_test.cpp compile_test.cpp custom_pass_test.cpp
                            declarations_test.cpp released_test.cpp LIBRARIES sinter_device sinter_json)
target_compile_definitions(api_test PRIVATE EXAMPLE_OPTIMIZE="$<TARGET_FILE:example_optimize>"
                                            EXAMPLE_CUSTOM_PASS="$<TARGET_FILE:example_custom_pass>"
                                            EXAMPLE_FOG="$<TARGET_FILE:example_fog>"
                                            EXAMPLE_PIPELINE="$<TARGET_FILE:example_pipeline>"
                                            EXAMPLE_VARIANTS="$<TARGET_FILE:example_variants>")
add_dependencies(api_test example_optimize example_custom_pass example_fog example_pipeline example_variants)

add_custom_target(api_members_test)
add_test(NAME api_members COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/members_test.py)
