file(GLOB rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/rewrite/rules/*.rules)
file(GLOB rule_tools CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/rules/*.py)
set(patterns ${CMAKE_CURRENT_BINARY_DIR}/patterns.txt)
add_custom_command(
  OUTPUT ${patterns}
  COMMAND Python3::Interpreter -B -m tools.rules.list_patterns ${patterns} ${rule_files}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${rule_files} ${rule_tools}
  COMMENT "Listing the rules' patterns"
  VERBATIM)

sinter_add_test(rewrite
  SOURCES driver_test.cpp folding_test.cpp rules_test.cpp samples.cpp ${patterns}
  LIBRARIES sinter::sinter sinter_support sinter_device)
target_compile_definitions(rewrite_test PRIVATE SINTER_PATTERNS="${patterns}")
