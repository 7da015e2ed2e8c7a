# Only the headers: the loader is opened at run time. Any beside SPIR-V's would hide the system's.
get_target_property(spirv_headers SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_path(SINTER_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ${spirv_headers} REQUIRED)

# The registry must be of the same release as the headers.
cmake_path(SET registry NORMALIZE ${SINTER_VULKAN_INCLUDE_DIR}/../share/vulkan/registry/vk.xml)
if(NOT EXISTS ${registry})
  message(FATAL_ERROR "${registry} was not found. Vulkan-Headers and the Vulkan SDK install it.")
endif()
list(GET spirv_headers 0 grammar)
string(APPEND grammar /spirv/unified1/spirv.core.grammar.json)
set(generator ${PROJECT_SOURCE_DIR}/tools/vulkan/generate.py)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/registry.cpp
              ${CMAKE_CURRENT_BINARY_DIR}/vulkan_functions.inc
              ${CMAKE_CURRENT_BINARY_DIR}/vulkan_objects.inc)
add_custom_command(
  OUTPUT ${generated}
  COMMAND Python3::Interpreter ${generator} ${registry} ${grammar} ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS ${generator} ${registry} ${grammar}
  COMMENT "Generating tables from the Vulkan registry"
  VERBATIM)

add_library(sinter_device STATIC context.cpp descriptors.cpp device.cpp features.cpp graphics.cpp
                                 layout.cpp matrices.cpp registry_formats.cpp rig.cpp stopwatch.cpp
                                 storage.cpp ${generated})
target_include_directories(sinter_device PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_include_directories(sinter_device SYSTEM PUBLIC ${SINTER_VULKAN_INCLUDE_DIR}
                                                       ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sinter_device PRIVATE SPIRV-Headers::SPIRV-Headers sinter_platform
                                            sinter_warnings)
# The time goes in the driver, so more optimisation would only slow the build.
target_compile_options(sinter_device PRIVATE $<$<CONFIG:Release>:-O1>)
