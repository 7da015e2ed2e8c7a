# Each folder is an object library; the static and the shared library join them.
function(sinter_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 PART "" "" "SOURCES;USES")
  add_library(sinter_${name} OBJECT ${PART_SOURCES})
  target_link_libraries(sinter_${name} PUBLIC sinter_support ${PART_USES}
                                       PRIVATE $<BUILD_INTERFACE:sinter_warnings>)
  set_target_properties(sinter_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(sinter_${name} PRIVATE ${library_options})
  # Generated headers must exist before anything that includes them is compiled.
  if(NOT name STREQUAL "grammar")
    target_link_libraries(sinter_${name} PUBLIC sinter_grammar)
  endif()
  foreach(library ${SINTER_LIBRARIES})
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:sinter_${name}>)
  endforeach()
endfunction()

# Folding needs exact floats, never fused, and errors need exceptions, whatever the host can do and
# a parent project chooses.
if(MSVC)
  set(library_options /fp:precise /EHsc)
elseif(EMSCRIPTEN)
  set(library_options -fno-fast-math -ffp-contract=off -fwasm-exceptions)
else()
  set(library_options -fno-fast-math -ffp-contract=off -fexceptions)
endif()
if(MINGW)
  # Its library's sqrt rounds twice, on the x87. This makes the compiler use the instruction.
  list(APPEND library_options -fno-math-errno)
endif()
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  list(APPEND library_options -fno-semantic-interposition)
endif()

# The hot loops are over two or three words, and made of small functions that a large unit would
# otherwise stop inlining.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  list(APPEND library_options -fno-tree-vectorize --param=inline-unit-growth=300)
endif()

set(CMAKE_UNITY_BUILD ${SINTER_UNITY_LIBRARY})

if(NOT PROJECT_IS_TOP_LEVEL)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
endif()

# Link this beside `sinter` to see the internal headers.
add_library(sinter_support INTERFACE)
target_compile_features(sinter_support INTERFACE cxx_std_20)
target_include_directories(sinter_support INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})

sinter_add_part(system SOURCES support/blocks.cpp support/stack.cpp)
foreach(part grammar ir avoid spirv text eval analysis rewrite stage opt descriptors hlsl transform bake
             link lower preamble reflect pipeline api)
  add_subdirectory(${part})
endforeach()
