sinter_add_part(pipeline
  USES sinter_link sinter_lower sinter_opt sinter_preamble sinter_spirv sinter_text
  SOURCES editor.cpp link.cpp link_preamble.cpp lower.cpp mistakes.cpp module.cpp passes.cpp
          preamble.cpp requested_passes.cpp schedule.cpp)
