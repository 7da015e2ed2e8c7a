add_custom_target(docs_test DEPENDS sinter_cli sinter_glslc sinter_opt_program)
add_test(NAME docs COMMAND Python3::Interpreter -B -m tests.docs.docs_test
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(docs PROPERTIES ENVIRONMENT "${SINTER_TEST_ENVIRONMENT}"
                                     ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})
