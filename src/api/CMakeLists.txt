sinter_add_part(api USES sinter_pipeline sinter_reflect SOURCES
  boundary.cpp editor.cpp link.cpp module.cpp reflection.cpp state.cpp uniforms.cpp)
target_compile_definitions(sinter_api PRIVATE SINTER_VERSION="${PROJECT_VERSION}")
