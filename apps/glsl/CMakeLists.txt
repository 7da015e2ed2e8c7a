add_library(sinter_glsl STATIC compiler.cpp)
set_target_properties(sinter_glsl PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(sinter_glsl PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(sinter_glsl PRIVATE sinter_warnings glslang::glslang glslang::SPIRV
                                          glslang::glslang-default-resource-limits)
