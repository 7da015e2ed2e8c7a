get_target_property(headers SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
list(GET headers 0 grammar_dir)
string(APPEND grammar_dir /spirv/unified1)
set(generator ${PROJECT_SOURCE_DIR}/tools/grammar/generate.py)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/enums.hpp ${CMAKE_CURRENT_BINARY_DIR}/tables.cpp)

add_custom_command(
  OUTPUT ${generated}
  COMMAND Python3::Interpreter ${generator} ${grammar_dir} ${CMAKE_CURRENT_SOURCE_DIR}/traits.txt
          ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS ${generator} traits.txt ${grammar_dir}/spirv.core.grammar.json
  COMMENT "Generating tables from the SPIR-V grammar"
  VERBATIM)

sinter_add_part(grammar SOURCES grammar.cpp ${generated})
