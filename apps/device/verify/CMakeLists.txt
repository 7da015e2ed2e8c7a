add_library(sinter_verifier STATIC
  arithmetic.cpp assembler.cpp compare.cpp data.cpp divide_state.cpp field.cpp flatten.cpp
  formats.cpp interface.cpp isolate.cpp partners.cpp pictures.cpp pin.cpp plan.cpp
  plan_bindings.cpp plan_feedback.cpp plan_graphics.cpp plan_state.cpp preamble.cpp program.cpp
  specialization.cpp state_formats.cpp verify.cpp)
target_link_libraries(
  sinter_verifier
  PUBLIC sinter_device SPIRV-Headers::SPIRV-Headers
  PRIVATE sinter::sinter sinter_warnings)
target_compile_options(sinter_verifier PRIVATE $<$<CONFIG:Release>:-O1>)
