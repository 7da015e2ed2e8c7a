sinter_add_test(
  device
  SOURCES command_test.cpp compare_test.cpp contract_test.cpp coverage_test.cpp engines_test.cpp
          harness.cpp pipelines_test.cpp reflection_test.cpp state_test.cpp verdicts_test.cpp
  LIBRARIES sinter::sinter sinter_verifier sinter_cli_verify)
target_compile_definitions(device_test PRIVATE SINTER_PROGRAM="$<TARGET_FILE:sinter_cli>")
add_dependencies(device_test sinter_cli)
