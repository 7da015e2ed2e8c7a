add_library(sinter_verifier STATIC
  address_map.cpp address_trace.cpp assembler.cpp bindless.cpp code.cpp compare.cpp constants.cpp
  coverage.cpp data.cpp divide_state.cpp editor.cpp field.cpp flatten.cpp flavour.cpp flow.cpp
  formats.cpp guards.cpp hints.cpp infinities.cpp interface.cpp isolate.cpp partners.cpp
  pictures.cpp pin.cpp quads.cpp
  plan.cpp plan_addresses.cpp plan_bindings.cpp plan_checks.cpp plan_feedback.cpp plan_graphics.cpp
  plan_state.cpp preamble.cpp probe.cpp program.cpp rounding.cpp runner.cpp specialization.cpp
  steering.cpp taint.cpp trial.cpp uniforms.cpp value_flow.cpp verify.cpp)
target_compile_definitions(sinter_verifier PRIVATE SPV_ENABLE_UTILITY_CODE)
target_link_libraries(
  sinter_verifier
  PUBLIC sinter_device sinter_platform SPIRV-Headers::SPIRV-Headers
  PRIVATE sinter::sinter sinter_warnings)
target_compile_options(sinter_verifier PRIVATE $<$<CONFIG:Release>:-O1>)
