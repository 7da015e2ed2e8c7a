add_library(sinter_layer_plumbing OBJECT layers/plumbing.cpp)
set_target_properties(sinter_layer_plumbing PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(sinter_layer_plumbing PUBLIC ${PROJECT_SOURCE_DIR}
                                                        ${PROJECT_SOURCE_DIR}/apps)
target_include_directories(sinter_layer_plumbing SYSTEM PUBLIC ${SINTER_VULKAN_INCLUDE_DIR})
target_compile_options(sinter_layer_plumbing PUBLIC -O0)
target_link_libraries(sinter_layer_plumbing PUBLIC SPIRV-Headers::SPIRV-Headers
                                            PRIVATE sinter_warnings)

# Each has a folder of its own, since some loaders order layers by their folders.
foreach(name lacking timer)
  sinter_add_layer(sinter_layer_${name} ${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}
                   "For testing Sinter's layer" layers/${name}.cpp)
  target_link_libraries(sinter_layer_${name} PRIVATE sinter_layer_plumbing)
endforeach()
