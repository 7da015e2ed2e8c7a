sinter_add_test(text SOURCES numbers_test.cpp text_test.cpp LIBRARIES sinter::sinter sinter_support)
