# Only the headers: the loader is opened at run time.
find_path(SINTER_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)

add_library(sinter_device STATIC context.cpp descriptors.cpp device.cpp features.cpp graphics.cpp
                                 layout.cpp rig.cpp storage.cpp)
target_include_directories(sinter_device PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_include_directories(sinter_device SYSTEM PUBLIC ${SINTER_VULKAN_INCLUDE_DIR})
target_link_libraries(sinter_device PRIVATE SPIRV-Headers::SPIRV-Headers sinter_warnings
                                            ${CMAKE_DL_LIBS})
# The time goes in the driver, so more optimisation would only slow the build.
target_compile_options(sinter_device PRIVATE $<$<CONFIG:Release>:-O1>)

add_subdirectory(stats)
add_subdirectory(verify)
