sinter_add_test(bindings SOURCES generator.cpp random_test.cpp state_test.cpp
                LIBRARIES sinter_cli_common sinter_device)
set_property(TEST bindings APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt LP_NUM_THREADS=0)
