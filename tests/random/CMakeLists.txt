add_library(
  sinter_generator STATIC
  generator/builder.cpp generator/control_flow.cpp generator/cooperation.cpp generator/copies.cpp
  generator/copy_sources.cpp generator/expressions.cpp generator/floats.cpp generator/generator.cpp
  generator/flow_graphs.cpp generator/gotos.cpp
  generator/integers.cpp generator/loops.cpp generator/memory.cpp generator/program.cpp)
target_link_libraries(sinter_generator PRIVATE SPIRV-Headers::SPIRV-Headers sinter_warnings)
# Generating takes a small share of a soak, so compile time matters more.
target_compile_options(sinter_generator PRIVATE -Og)

add_library(sinter_sandbox STATIC sandbox.cpp)
target_link_libraries(sinter_sandbox PUBLIC sinter::sinter PRIVATE sinter_warnings)

add_library(
  sinter_judge STATIC
  interpreter/code.cpp interpreter/interpreter.cpp interpreter/registers.cpp interpreter/scalar.cpp
  check.cpp judge.cpp)
target_link_libraries(
  sinter_judge
  PUBLIC sinter_sandbox sinter_generator sinter_test_support SPIRV-Headers::SPIRV-Headers
  PRIVATE sinter_device sinter_warnings)
# With AddressSanitizer, GCC takes the payload of an empty optional to be read.
target_compile_options(sinter_judge PRIVATE -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

add_executable(sinter_soak soak.cpp)
target_link_libraries(sinter_soak PRIVATE sinter_judge CLI11::CLI11 sinter_warnings)
target_compile_options(sinter_soak PRIVATE -O0)

add_executable(sinter_goto_growth EXCLUDE_FROM_ALL goto_growth.cpp)
target_link_libraries(sinter_goto_growth PRIVATE sinter_judge CLI11::CLI11 sinter_warnings)
target_compile_options(sinter_goto_growth PRIVATE -O0)

sinter_add_test(random SOURCES random_test.cpp shapes.cpp LIBRARIES sinter_judge sinter_device)
