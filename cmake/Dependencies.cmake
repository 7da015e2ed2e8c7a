# Debian 12's versions are the floor. CMAKE_PREFIX_PATH chooses newer ones.

if(NOT TARGET SPIRV-Headers::SPIRV-Headers)
  find_package(SPIRV-Headers CONFIG QUIET)
endif()
if(NOT TARGET SPIRV-Headers::SPIRV-Headers)
  message(FATAL_ERROR
    "Sinter makes its tables from SPIRV-Headers, which was not found. Install it (Debian: "
    "spirv-headers), add its prefix or the Vulkan SDK to CMAKE_PREFIX_PATH, or add it to your "
    "project before Sinter. Sinter's source archive needs neither it nor Python.")
endif()

find_package(Python3 3.11 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(FATAL_ERROR
    "Sinter makes its tables with Python 3.11 or later, which was not found. Install it, or set "
    "Python3_EXECUTABLE. Sinter's source archive needs neither it nor SPIRV-Headers.")
endif()

if(SINTER_BUILD_CLI)
  find_package(Threads REQUIRED)
  # A parent project or a toolchain may have given them.
  foreach(package CLI11 fmt nlohmann_json)
    if(NOT TARGET ${package}::${package})
      find_package(${package} CONFIG REQUIRED)
    endif()
  endforeach()
  # Debian's glslang package links to these three without finding them.
  find_package(SPIRV-Tools CONFIG QUIET)
  find_package(SPIRV-Tools-opt CONFIG QUIET)
  find_package(SPIRV-Tools-link CONFIG QUIET)
  # Debian has only the static library, and only by that name.
  if(TARGET SPIRV-Tools-static)
    set(SINTER_SPIRV_TOOLS SPIRV-Tools-static)
  elseif(SPIRV-Tools_FOUND)
    set(SINTER_SPIRV_TOOLS SPIRV-Tools)
  endif()
  find_package(glslang CONFIG QUIET)
  if(NOT glslang_FOUND)
    message(NOTICE "Sinter: glslang was not found, so the programs will not read GLSL")
  endif()
endif()

if(SINTER_BUILD_NPM AND NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json CONFIG REQUIRED)
endif()

if(SINTER_BUILD_TESTS)
  if(NOT glslang_FOUND OR NOT SPIRV-Tools-opt_FOUND)
    message(FATAL_ERROR "Sinter's tests need glslang and SPIRV-Tools. Install them, or turn "
                        "SINTER_BUILD_TESTS off.")
  endif()
  find_package(GTest CONFIG REQUIRED)
  find_package(rapidcheck CONFIG REQUIRED)
  find_file(
    SINTER_LAVAPIPE_ICD
    NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
    PATH_SUFFIXES share/vulkan/icd.d
    DOC "The manifest of the Vulkan driver that the tests run on"
    REQUIRED)
  find_file(
    SINTER_SWIFTSHADER_ICD vk_swiftshader_icd.json
    PATH_SUFFIXES chromium lib/chromium share/vulkan/icd.d
    DOC "The manifest of a driver that lacks features, for the layer's tests"
    REQUIRED)
endif()
