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
  addresses.cpp composites.cpp folding_builder.cpp lanes.cpp
  rules/fire.cpp rules/site.cpp ${matchers})
