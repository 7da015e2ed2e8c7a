sinter_add_test(cases SOURCES cases_test.cpp LIBRARIES sinter::sinter sinter_device)
# The driver's shared memory comes from malloc, and must not be zero by chance.
set_property(TEST cases APPEND PROPERTY ENVIRONMENT MALLOC_PERTURB_=85)
