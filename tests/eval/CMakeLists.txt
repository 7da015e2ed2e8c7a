sinter_add_test(eval SOURCES elementary_test.cpp LIBRARIES sinter::sinter sinter_support)
