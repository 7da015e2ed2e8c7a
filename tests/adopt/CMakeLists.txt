add_custom_target(adopt_test DEPENDS sinter_installed)
add_test(NAME adopt COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/adopt_test.sh ${PROJECT_BINARY_DIR})
# A program that links to a sanitised library needs the same flags.
set(environment "CFLAGS=${CMAKE_CXX_FLAGS}" "CXXFLAGS=${CMAKE_CXX_FLAGS}" "CXX=${CMAKE_CXX_COMPILER}")
set_tests_properties(adopt PROPERTIES ENVIRONMENT "${SINTER_TEST_ENVIRONMENT};${environment}")
