sinter_add_test(bake SOURCES guard_test.cpp judge.cpp layouts_test.cpp names_test.cpp
                LIBRARIES sinter::sinter sinter_device)
set_property(TEST bake APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt LP_NUM_THREADS=0)
