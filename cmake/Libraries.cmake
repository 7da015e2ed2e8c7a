# The libraries that users link to. src/ gives them their objects.

add_library(sinter STATIC)
add_library(sinter::sinter ALIAS sinter)
set(SINTER_LIBRARIES sinter)

# What a program must add to the static library if the C compiler links it.
set(SINTER_CXX_RUNTIME ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER SINTER_CXX_RUNTIME INCLUDE REGEX "c\\+\\+|^m$")
list(REMOVE_DUPLICATES SINTER_CXX_RUNTIME)
list(TRANSFORM SINTER_CXX_RUNTIME PREPEND -l)
foreach(flag ${SINTER_CXX_RUNTIME})
  target_link_libraries(sinter INTERFACE $<$<LINK_LANGUAGE:C>:${flag}>)
endforeach()

# For std::thread, where the C library lacks threads.
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
endif()
list(APPEND SINTER_CXX_RUNTIME ${CMAKE_THREAD_LIBS_INIT})

if(EMSCRIPTEN)
  # With one thread, deep nesting takes one large stack.
  target_compile_options(sinter INTERFACE -fwasm-exceptions)
  target_link_options(sinter INTERFACE -fwasm-exceptions -sSTACK_SIZE=8MB)
endif()

get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(has_shared_libraries)
  add_library(sinter_shared SHARED)
  add_library(sinter::shared ALIAS sinter_shared)
  list(APPEND SINTER_LIBRARIES sinter_shared)
  block()
    file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/sinter/c/*.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
    foreach(header ${headers})
      file(READ ${header} part)
      string(APPEND text "${part}")
    endforeach()
    string(REGEX MATCHALL "\nSINTER_API [^(]*" functions "${text}")
    list(TRANSFORM functions REPLACE ".*[ \n]" "")
    sinter_export_only(sinter_shared ${functions})
  endblock()
  set_target_properties(
    sinter_shared
    PROPERTIES OUTPUT_NAME sinter
               EXPORT_NAME shared
               VERSION ${PROJECT_VERSION}
               # The C API only grows, so this does not follow the version.
               SOVERSION 0
               EXCLUDE_FROM_ALL ON)
  if(MINGW)
    set_target_properties(sinter_shared PROPERTIES PREFIX "")
    sinter_embed_runtime(sinter_shared)
  elseif(MSVC)
    # The static library is sinter.lib, and the program's symbols are in sinter.pdb.
    set_target_properties(sinter_shared PROPERTIES IMPORT_SUFFIX .dll.lib PDB_NAME sinter.dll)
  endif()
endif()

foreach(library ${SINTER_LIBRARIES})
  target_link_libraries(${library} PRIVATE ${CMAKE_THREAD_LIBS_INIT})
  # A project in C alone knows no feature of C++.
  target_compile_features(${library} INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
