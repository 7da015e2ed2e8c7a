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
find_package(Threads REQUIRED)
list(APPEND SINTER_CXX_RUNTIME ${CMAKE_THREAD_LIBS_INIT})

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  add_library(sinter_shared SHARED)
  add_library(sinter::shared ALIAS sinter_shared)
  list(APPEND SINTER_LIBRARIES sinter_shared)
  set(exports ${PROJECT_SOURCE_DIR}/packaging/exports.map)
  target_link_options(sinter_shared PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(
    sinter_shared
    PROPERTIES OUTPUT_NAME sinter
               EXPORT_NAME shared
               VERSION ${PROJECT_VERSION}
               # The C API only grows, so this does not follow the version.
               SOVERSION 0
               LINK_DEPENDS ${exports}
               EXCLUDE_FROM_ALL ON)
endif()

foreach(library ${SINTER_LIBRARIES})
  target_link_libraries(${library} PRIVATE ${CMAKE_THREAD_LIBS_INIT})
  # A project in C alone knows no feature of C++.
  target_compile_features(${library} INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
