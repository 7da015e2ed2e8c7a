sinter_add_part(text SOURCES
  numbers.cpp operand_parser.cpp parser.cpp printer.cpp scanner.cpp speller.cpp)
