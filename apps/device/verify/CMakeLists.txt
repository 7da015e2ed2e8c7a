add_library(sinter_verifier STATIC
  arithmetic.cpp assembler.cpp compare.cpp data.cpp divide_state.cpp field.cpp flatten.cpp
  formats.cpp interface.cpp isolate.cpp partners.cpp pictures.cpp pin.cpp plan.cpp
  plan_bindings.cpp plan_feedback.cpp plan_graphics.cpp plan_state.cpp preamble.cpp program.cpp
  specialization.cpp state_formats.cpp verify.cpp)
target_sources(sinter_verifier PRIVATE
  address_map.cpp address_trace.cpp bindless.cpp code.cpp constants.cpp plan_addresses.cpp
  plan_checks.cpp value_flow.cpp)
target_compile_definitions(sinter_verifier PRIVATE SPV_ENABLE_UTILITY_CODE)
target_link_libraries(
  sinter_verifier
  PUBLIC sinter_device SPIRV-Headers::SPIRV-Headers
  PRIVATE sinter::sinter sinter_warnings)
target_compile_options(sinter_verifier PRIVATE $<$<CONFIG:Release>:-O1>)
