sinter_add_test(samplers SOURCES device_test.cpp trial.cpp LIBRARIES sinter_device sinter_json)
set_property(TEST samplers APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt LP_NUM_THREADS=0)
