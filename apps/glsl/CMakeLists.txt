add_library(sinter_glsl STATIC compiler.cpp)
set_target_properties(sinter_glsl PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(sinter_glsl PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(sinter_glsl PRIVATE sinter_warnings glslang::glslang glslang::SPIRV
                                          glslang::glslang-default-resource-limits)

add_library(sinter_glsl_plugin MODULE plugin.cpp)
target_link_libraries(sinter_glsl_plugin PRIVATE sinter_glsl sinter_platform sinter_warnings)
set_target_properties(
  sinter_glsl_plugin
  PROPERTIES PREFIX ""
             OUTPUT_NAME sinter-glsl
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
             INSTALL_RPATH $ORIGIN)
if(WIN32)
  sinter_export_only(sinter_glsl_plugin sinter_glsl_plugin)
  sinter_embed_runtime(sinter_glsl_plugin)
  install(TARGETS sinter_glsl_plugin LIBRARY DESTINATION ${SINTER_INSTALL_PLUGINDIR})
  return()
endif()

# Libraries from outside the system's folders are installed beside it, so that the installed program
# does not depend on the checkout.
install(
  TARGETS sinter_glsl_plugin RUNTIME_DEPENDENCIES POST_EXCLUDE_REGEXES "^(/usr)?/lib"
  LIBRARY DESTINATION ${SINTER_INSTALL_PLUGINDIR})
