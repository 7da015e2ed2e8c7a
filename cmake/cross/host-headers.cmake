# For CMAKE_PROJECT_INCLUDE. Libraries that are only headers serve any target, so the host's are
# used. Each is linked into the build folder, since the folder that it is in has the host's C library.
block()
  set(prefix ${PROJECT_BINARY_DIR}/host)
  file(MAKE_DIRECTORY ${prefix}/include ${prefix}/share)
  foreach(part include/CLI include/fmt include/nlohmann include/spirv include/vk_video
                 include/vulkan include/xxhash.h share/vulkan)
    foreach(candidate ${CMAKE_PREFIX_PATH} /usr/local /usr)
      if(EXISTS ${candidate}/${part} AND NOT EXISTS ${prefix}/${part})
        file(CREATE_LINK ${candidate}/${part} ${prefix}/${part} SYMBOLIC)
      endif()
    endforeach()
  endforeach()

  foreach(target CLI11::CLI11 fmt::fmt fmt::fmt-header-only nlohmann_json::nlohmann_json
                 SPIRV-Headers::SPIRV-Headers)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${prefix}/include)
  endforeach()
  target_compile_definitions(fmt::fmt-header-only INTERFACE FMT_HEADER_ONLY=1)
  set(SINTER_VULKAN_INCLUDE_DIR ${prefix}/include CACHE PATH "The folder of vulkan/vulkan_core.h")
  set(SINTER_XXHASH_INCLUDE_DIR ${prefix}/include CACHE PATH "The folder of xxhash.h")
endblock()
