add_library(sinter_glsl STATIC assembly.cpp compiler.cpp includer.cpp settings.cpp texts.cpp)
set_target_properties(sinter_glsl PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(sinter_glsl PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(sinter_glsl PRIVATE sinter_warnings glslang::glslang glslang::SPIRV
                                          glslang::glslang-default-resource-limits)
if(SINTER_SPIRV_TOOLS)
  target_link_libraries(sinter_glsl PRIVATE ${SINTER_SPIRV_TOOLS})
  target_compile_definitions(sinter_glsl PRIVATE SINTER_HAS_SPIRV_TOOLS)
endif()

# glslang may be built without HLSL, and its package does not say whether it was.
include(CheckCXXSourceCompiles)
block()
  set(CMAKE_REQUIRED_LIBRARIES glslang::glslang)
  check_cxx_source_compiles("
    #define ENABLE_HLSL
    #include <glslang/Public/ShaderLang.h>
    int main() { glslang::TShader(EShLangVertex).setHlslIoMapping(true); }" SINTER_GLSLANG_HAS_HLSL)
endblock()
target_compile_definitions(sinter_glsl PRIVATE $<$<BOOL:${SINTER_GLSLANG_HAS_HLSL}>:ENABLE_HLSL>)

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
