sinter_add_part(pipeline
  USES sinter_link sinter_lower sinter_opt sinter_preamble sinter_spirv sinter_text
  SOURCES api.cpp entry_point.cpp link.cpp link_preamble.cpp lower.cpp passes.cpp preamble.cpp
          run_passes.cpp schedule.cpp)
target_compile_definitions(sinter_pipeline PRIVATE SINTER_VERSION="${PROJECT_VERSION}")
