add_library(sinter_layer_plumbing OBJECT layers/plumbing.cpp)
set_target_properties(sinter_layer_plumbing PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(sinter_layer_plumbing PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(sinter_layer_plumbing PUBLIC -O0)
target_link_libraries(sinter_layer_plumbing PUBLIC sinter_layer_headers SPIRV-Headers::SPIRV-Headers
                                            PRIVATE sinter_warnings)

# Each has a folder of its own, since some loaders order layers by their folders.
foreach(name lacking spy timer)
  sinter_add_layer(sinter_layer_${name} ${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}
                   "For testing Sinter's layer" layers/${name}.cpp)
  target_link_libraries(sinter_layer_${name} PRIVATE sinter_layer_plumbing)
endforeach()

find_library(SINTER_VULKAN_LOADER vulkan REQUIRED)
add_library(sinter_layer_program STATIC baked.cpp graphics.cpp program.cpp samples.cpp target.cpp)
target_link_libraries(sinter_layer_program PUBLIC sinter_layer_headers sinter_test_support
                                                  ${SINTER_VULKAN_LOADER}
                                           PRIVATE sinter_warnings GTest::gtest ${CMAKE_DL_LIBS})
target_compile_options(sinter_layer_program PRIVATE -O0)
target_compile_definitions(
  sinter_layer_program
  PRIVATE SINTER_LAYER_PATH="$<TARGET_FILE_DIR:sinter_layer>:$<TARGET_FILE_DIR:sinter_layer_lacking>:$<TARGET_FILE_DIR:sinter_layer_spy>")
add_dependencies(sinter_layer_program sinter_layer sinter_layer_lacking sinter_layer_spy)

sinter_add_test(layer
                SOURCES baked_graphics_test.cpp baking_test.cpp cache_test.cpp compile_test.cpp
                        descriptors_test.cpp emulation_test.cpp images_test.cpp learner_test.cpp
                        missing_test.cpp secondaries_test.cpp structures_test.cpp
                        vertices_test.cpp worker_test.cpp
                        ${PROJECT_SOURCE_DIR}/apps/layer/baking/learner.cpp
                        ${PROJECT_SOURCE_DIR}/apps/layer/worker.cpp
                LIBRARIES sinter::sinter sinter_layer_program sinter_platform)
target_compile_definitions(layer_test PRIVATE SINTER_PROGRAM="$<TARGET_FILE:sinter_cli>")
add_dependencies(layer_test sinter_cli)
sinter_add_test(layer_threads SOURCES threads_test.cpp LIBRARIES sinter_layer_program)

# SwiftShader is not Mesa's, and really lacks dual sources and logic ops. The tests left out count on
# lavapipe's exact interpolation at a tie, and its leaving alone a pointer that Vulkan says to ignore.
set(for_lavapipe *.ACentreOnAPlane* *.BlendStateIsIgnored* *.FollowsNoBlendState*)
list(JOIN for_lavapipe : for_lavapipe)
add_custom_target(layer_swiftshader_test DEPENDS layer_test)
add_test(NAME layer_swiftshader COMMAND layer_test --gtest_brief=1 --gtest_filter=-${for_lavapipe}
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
string(REPLACE ${SINTER_LAVAPIPE_ICD} ${SINTER_SWIFTSHADER_ICD} environment "${SINTER_TEST_ENVIRONMENT}")
set_tests_properties(layer_swiftshader PROPERTIES ENVIRONMENT "${environment}")
