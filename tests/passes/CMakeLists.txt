sinter_add_test(passes SOURCES case_file.cpp passes_test.cpp scaffold.cpp stages_test.cpp
                LIBRARIES sinter::sinter sinter_support sinter_device sinter_json)
