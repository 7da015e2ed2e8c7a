file(GLOB rule_files CONFIGURE_DEPENDS rules/*.rules)
file(GLOB rule_tools CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/rules/*.py)
set(matchers ${CMAKE_CURRENT_BINARY_DIR}/matchers.cpp)
add_custom_command(
  OUTPUT ${matchers}
  COMMAND Python3::Interpreter -B -m tools.rules.compile_rules ${matchers} ${rule_files}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${rule_files} ${rule_tools} ../grammar/traits.txt
  COMMENT "Compiling the rules"
  VERBATIM)

sinter_add_part(rewrite USES sinter_analysis SOURCES
  composites.cpp constant_composites.cpp evaluate.cpp folding_builder.cpp lanes.cpp numbers.cpp
  parameters.cpp restructure.cpp shadows.cpp stage.cpp trip_count.cpp
  compute/compute.cpp compute/float.cpp compute/float_math.cpp compute/integer.cpp
  compute/linear.cpp compute/packing.cpp
  rules/fire.cpp rules/site.cpp ${matchers})
# A folded constant must not depend on whether the host can fuse a multiply and an add.
target_compile_options(sinter_rewrite PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)
