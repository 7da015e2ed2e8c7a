add_library(sinter_test_support STATIC files.cpp process.cpp spirv.cpp)
target_include_directories(sinter_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(
  sinter_test_support
  PUBLIC sinter_glsl
  PRIVATE sinter_warnings SPIRV-Tools-opt)
