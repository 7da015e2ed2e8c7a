sinter_add_test(cases SOURCES cases_test.cpp LIBRARIES sinter::sinter sinter_device)
