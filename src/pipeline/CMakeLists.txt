sinter_add_part(pipeline USES sinter_link sinter_lower sinter_opt sinter_spirv sinter_text SOURCES
  api.cpp entry_point.cpp link.cpp lower.cpp passes.cpp schedule.cpp)
target_compile_definitions(sinter_pipeline PRIVATE SINTER_VERSION="${PROJECT_VERSION}")
