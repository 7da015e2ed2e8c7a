# sinter_write_manifest(FILE NAME LIBRARY_PATH DESCRIPTION)
function(sinter_write_manifest file name library_path description)
  if(WIN32)
    string(REPLACE "/" "\\\\" library_path ${library_path})
  endif()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/manifest.json.in ${file} @ONLY)
endfunction()

# sinter_add_layer(TARGET NAME DIR DESCRIPTION SOURCE...)
#
# Makes the layer VK_LAYER_SINTER_NAME, with its manifest, in DIR.
function(sinter_add_layer target name dir description)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE sinter_layer_headers sinter_warnings Threads::Threads)
  sinter_export_only(${target} vkNegotiateLoaderLayerInterfaceVersion)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # It stays loaded, since its tables are never destroyed.
    target_link_options(${target} PRIVATE LINKER:-z,nodelete)
  endif()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME VkLayer_sinter_${name}
                                             LIBRARY_OUTPUT_DIRECTORY ${dir})
  sinter_write_manifest(${dir}/VkLayer_sinter_${name}.json VK_LAYER_SINTER_${name}
                        ./${CMAKE_SHARED_MODULE_PREFIX}VkLayer_sinter_${name}${CMAKE_SHARED_MODULE_SUFFIX}
                        ${description})
endfunction()

add_library(sinter_layer_headers INTERFACE)
target_include_directories(sinter_layer_headers INTERFACE ..)
target_include_directories(sinter_layer_headers SYSTEM INTERFACE ${SINTER_VULKAN_INCLUDE_DIR}
                                                                 ${CMAKE_CURRENT_BINARY_DIR})

# Lists what the Vulkan header has, as macros that call X for each: the structures with their sTypes,
# whose names differ only in style, and the functions that are no vendor's own.
block()
  set(header ${SINTER_VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  # The types of provisional extensions are hidden from the compiler.
  string(REGEX REPLACE "#ifdef VK_ENABLE_BETA_EXTENSIONS[^#]*#endif" "" text "${text}")
  string(REGEX MATCHALL "VK_STRUCTURE_TYPE_[A-Za-z0-9_]+ = [0-9]+,|typedef struct Vk[A-Za-z0-9]+ {"
         lines "${text}")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "(VK_STRUCTURE_TYPE_|Vk)([A-Za-z0-9_]+)" name "${line}")
    string(REPLACE "_" "" key ${CMAKE_MATCH_2})
    string(TOUPPER ${key} key)
    if(name MATCHES "^VK_")
      set(type_${key} ${name})
    elseif(DEFINED type_${key})
      string(APPEND structures " X(${name}, ${type_${key}})")
    endif()
  endforeach()
  # layer/vulkan.hpp declares these where the header is too old to.
  string(APPEND text " PFN_vkCreateShadersEXT)(VkDevice ")
  foreach(name BindDescriptorSets2 BindIndexBuffer2 BindShadersEXT PushConstants2 PushDescriptorSet
               PushDescriptorSet2 PushDescriptorSetWithTemplate PushDescriptorSetWithTemplate2
               SetLineStipple)
    string(APPEND text " PFN_vkCmd${name})(VkCommandBuffer ")
  endforeach()
  string(REGEX MATCHALL "PFN_vk[A-Za-z0-9]+([a-z0-9]|KHR|EXT)\\)\\(Vk[A-Za-z]+ " functions "${text}")
  list(REMOVE_DUPLICATES functions)
  foreach(function IN LISTS functions)
    if(function MATCHES "vk(CmdDraw.*)\\)")
      string(APPEND draws " X(${CMAKE_MATCH_1})")
    elseif(function MATCHES "vk(CmdDispatch.*)\\)")
      string(APPEND dispatches " X(${CMAKE_MATCH_1})")
    elseif(NOT function MATCHES "Debug"
           AND function MATCHES "vk(Cmd(Begin|Bind|ClearAttachments|End|Push|Set|Write).*)\\)")
      string(APPEND states " X(${CMAKE_MATCH_1})")
    elseif(function MATCHES "vk(.*)\\)\\(Vk(Device|Queue|CommandBuffer) ")
      string(APPEND of_device " X(${CMAKE_MATCH_1})")
    elseif(function MATCHES "vk(.*)\\)\\(Vk(Instance|PhysicalDevice) ")
      string(APPEND of_instance " X(${CMAKE_MATCH_1})")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT vulkan_lists.inc CONTENT [[
#define SINTER_STRUCTURES(X) @structures@
#define SINTER_INSTANCE_FUNCTIONS(X) @of_instance@
#define SINTER_DRAW_FUNCTIONS(X) @draws@
#define SINTER_DISPATCH_FUNCTIONS(X) @dispatches@
#define SINTER_STATE_FUNCTIONS(X) @states@
#define SINTER_DEVICE_FUNCTIONS(X) \
  SINTER_DRAW_FUNCTIONS(X) SINTER_DISPATCH_FUNCTIONS(X) SINTER_STATE_FUNCTIONS(X) @of_device@
]])
endblock()

find_path(SINTER_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(sinter_layer_code OBJECT
  compile.cpp
  declarations.cpp
  dispatch.cpp
  dump.cpp
  objects.cpp
  pipelines.cpp
  report.cpp
  settings.cpp
  shader_objects.cpp
  vulkan.cpp
  worker.cpp
  baking/baker.cpp
  baking/commands.cpp
  baking/learner.cpp
  baking/objects.cpp
  baking/recipe.cpp
  baking/variants.cpp
  cache/cache.cpp
  cache/folder.cpp
  cache/key.cpp
  emulation/barriers.cpp
  emulation/blending.cpp
  emulation/clipping.cpp
  emulation/commands.cpp
  emulation/descriptors.cpp
  emulation/destination_layout.cpp
  emulation/destination_set.cpp
  emulation/images.cpp
  emulation/late_copies.cpp
  emulation/limits.cpp
  emulation/memory.cpp
  emulation/offer.cpp
  emulation/program_sets.cpp
  emulation/recording.cpp
  emulation/render_passes.cpp
  emulation/slices.cpp
  emulation/tape.cpp
  emulation/vertex_formats.cpp)
target_link_libraries(sinter_layer_code PUBLIC sinter_json sinter_layer_headers sinter_platform
                                        PRIVATE SPIRV-Headers::SPIRV-Headers sinter_warnings)
target_include_directories(sinter_layer_code SYSTEM PRIVATE ${SINTER_XXHASH_INCLUDE_DIR})
set_target_properties(sinter_layer_code PROPERTIES POSITION_INDEPENDENT_CODE ON)
# The time goes in the library and the driver, so more optimisation would only slow the build.
target_compile_options(sinter_layer_code PRIVATE $<$<CONFIG:Release>:-O1>)
set_property(SOURCE report.cpp PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>)
set_property(SOURCE cache/key.cpp PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# The cache's keys cover the machine code that made each entry, so no version needs to be raised.
set(code $<TARGET_FILE:sinter> $<TARGET_FILE:sinter_json> $<TARGET_OBJECTS:sinter_layer_code>)
add_custom_command(
  OUTPUT build_id.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${code}" -DOUTPUT=build_id.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/cache/build_id.cmake
  DEPENDS cache/build_id.cmake sinter_layer_code ${code}
  VERBATIM)

set(description "Specialises, optimises and links shaders with Sinter")
sinter_add_layer(sinter_layer compiler ${PROJECT_BINARY_DIR}/layer ${description} build_id.cpp)
target_link_libraries(sinter_layer PRIVATE sinter_layer_code)
# A game may bring an older C++ runtime.
sinter_embed_runtime(sinter_layer)

# The installed manifest names the library relative to itself, so the prefix may be moved.
set(manifest_dir ${CMAKE_INSTALL_DATADIR}/vulkan/explicit_layer.d)
cmake_path(ABSOLUTE_PATH SINTER_INSTALL_PLUGINDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE library_dir)
cmake_path(RELATIVE_PATH library_dir BASE_DIRECTORY
           ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/explicit_layer.d)
sinter_write_manifest(${CMAKE_CURRENT_BINARY_DIR}/VkLayer_sinter_compiler.json
  VK_LAYER_SINTER_compiler
  ${library_dir}/${CMAKE_SHARED_MODULE_PREFIX}VkLayer_sinter_compiler${CMAKE_SHARED_MODULE_SUFFIX}
  ${description})
install(TARGETS sinter_layer LIBRARY DESTINATION ${SINTER_INSTALL_PLUGINDIR})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/VkLayer_sinter_compiler.json DESTINATION ${manifest_dir})
