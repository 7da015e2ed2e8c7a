sinter_add_test(ir SOURCES editing_test.cpp properties_test.cpp verifier_test.cpp
                LIBRARIES sinter::sinter sinter_support rapidcheck)
