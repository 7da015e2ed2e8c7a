sinter_add_part(text USES sinter_eval SOURCES
  function_parser.cpp numbers.cpp operand_parser.cpp parser.cpp printer.cpp scanner.cpp
  speller.cpp statement_parser.cpp)
