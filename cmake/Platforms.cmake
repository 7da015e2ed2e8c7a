# How programs and shared libraries are linked on each system.

if(MINGW AND SINTER_BUILD_CLI)
  enable_language(RC)
endif()

# sinter_embed_runtime(TARGET): links the C++ runtime in, if SINTER_STATIC_RUNTIME is set.
function(sinter_embed_runtime target)
  if(NOT SINTER_STATIC_RUNTIME)
    return()
  elseif(MINGW)
    target_link_options(${target} PRIVATE -static LINKER:--gc-sections)
  elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # gold would export parts of it, and so break the runtime of a library that is loaded later.
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc
                        LINKER:--gc-sections,--exclude-libs,libstdc++.a)
  endif()
endfunction()

# sinter_make_program(TARGET): for a program whose `main` calls platform::prepare_program. On
# Windows its arguments are then in UTF-8, and it expands wildcards, which no shell there does.
function(sinter_make_program target)
  set(windows ${PROJECT_SOURCE_DIR}/apps/platform/windows)
  sinter_embed_runtime(${target})
  if(MINGW)
    target_sources(${target} PRIVATE ${windows}/program.rc)
    target_link_options(${target} PRIVATE -l:CRT_glob.o)
  elseif(MSVC)
    target_sources(${target} PRIVATE ${windows}/program.manifest)
    target_link_options(${target} PRIVATE setargv.obj)
  endif()
endfunction()

# sinter_export_only(TARGET FUNCTION...): a shared library shows these C functions, and no more. The
# program may have its own Sinter, and its own C++ runtime.
function(sinter_export_only target)
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
  if(WIN32)
    list(JOIN ARGN "\n" names)
    file(CONFIGURE OUTPUT ${exports} CONTENT "EXPORTS\n${names}\n")
    target_sources(${target} PRIVATE ${exports})
  elseif(APPLE)
    list(JOIN ARGN "\n_" names)
    file(CONFIGURE OUTPUT ${exports} CONTENT "_${names}\n")
    # Zig's linker takes no such list.
    if(NOT SINTER_ZIG)
      target_link_options(${target} PRIVATE LINKER:-exported_symbols_list,${exports})
    endif()
  else()
    file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: ${ARGN}; local: *; };\n")
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
  endif()
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
endfunction()
