# The stand-in for SPIRV-Tools' optimiser library, against whichever release's headers were found.

add_library(sinter_stand_in_objects OBJECT c_api.cpp factories.cpp live_inputs.cpp optimizer.cpp
                                           options.cpp)
set_target_properties(sinter_stand_in_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(sinter_stand_in_objects PRIVATE sinter_dropin ${SINTER_SPIRV_TOOLS} sinter_warnings)

get_target_property(folders ${SINTER_SPIRV_TOOLS} INTERFACE_INCLUDE_DIRECTORIES)
unset(SINTER_OPTIMIZER_HEADER CACHE)
find_file(SINTER_OPTIMIZER_HEADER spirv-tools/optimizer.hpp PATHS ${folders} NO_DEFAULT_PATH
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)
cmake_path(REPLACE_FILENAME SINTER_OPTIMIZER_HEADER libspirv.h OUTPUT_VARIABLE c_header)
file(READ ${SINTER_OPTIMIZER_HEADER} cpp_text)
file(READ ${c_header} c_text)

# Sets a macro to 1 if the headers declare what `pattern` matches, and otherwise to 0.
function(sinter_note_declaration macro pattern)
  set(found 0)
  if("${cpp_text}${c_text}" MATCHES "${pattern}")
    set(found 1)
  endif()
  target_compile_definitions(sinter_stand_in_objects PUBLIC ${macro}=${found})
endfunction()
sinter_note_declaration(SINTER_HAS_C_API "spvOptimizerRun\\(")
sinter_note_declaration(SINTER_HAS_PRESERVING_LEVELS "RegisterSizePasses\\(bool")
sinter_note_declaration(SINTER_HAS_PRESERVING_FLAGS "RegisterPassFromFlag\\([^)]*bool")
sinter_note_declaration(SINTER_HAS_STRUCT_PACKING "CreateStructPackingPass")

# sinter_add_stand_in(NAME KIND): each holds all of Sinter, so that it replaces the real one alone.
function(sinter_add_stand_in name kind)
  get_target_property(core sinter SOURCES)
  add_library(sinter_${name} ${kind} ${core} $<TARGET_OBJECTS:sinter_dropin>
                                     $<TARGET_OBJECTS:sinter_stand_in_objects>)
  add_library(sinter::${name} ALIAS sinter_${name})
  target_link_libraries(sinter_${name} PUBLIC ${SINTER_SPIRV_TOOLS} PRIVATE ${CMAKE_THREAD_LIBS_INIT})
  set_target_properties(
    sinter_${name}
    PROPERTIES OUTPUT_NAME SPIRV-Tools-opt
               EXPORT_NAME ${name}
               ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/spirv-tools
               LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/spirv-tools)
  add_dependencies(sinter_installed sinter_${name})
  # Where no linker looks unless it is told to.
  install(TARGETS sinter_${name} EXPORT sinter DESTINATION ${SINTER_INSTALL_PLUGINDIR}/spirv-tools)
endfunction()

sinter_add_stand_in(spirv_tools_opt_static STATIC)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  sinter_add_stand_in(spirv_tools_opt SHARED)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(sinter_spirv_tools_opt PRIVATE LINKER:--version-script=${exports} LINKER:--gc-sections)
  # The validator's plug-in puts any SPIRV-Tools that the system lacks there.
  set_target_properties(sinter_spirv_tools_opt PROPERTIES LINK_DEPENDS ${exports} INSTALL_RPATH $ORIGIN/..)
endif()
