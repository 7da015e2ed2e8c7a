# What the program and the stand-in library share.
add_library(sinter_dropin OBJECT flags.cpp process.cpp request.cpp steps.cpp values.cpp)
set_target_properties(sinter_dropin PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(sinter_dropin PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(sinter_dropin PUBLIC fmt::fmt-header-only PRIVATE sinter_warnings)

add_executable(sinter_opt_program command_line.cpp help.cpp main.cpp)
target_link_libraries(sinter_opt_program PRIVATE sinter_dropin sinter_cli_common sinter_warnings)
set_target_properties(sinter_opt_program PROPERTIES OUTPUT_NAME sinter-opt
                                                    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
sinter_make_program(sinter_opt_program)
install(TARGETS sinter_opt_program)

if(NOT SPIRV-Tools_FOUND)
  message(NOTICE "Sinter: SPIRV-Tools was not found, so sinter-opt will not validate its input, "
                 "and there is no stand-in for its optimiser library")
  target_compile_definitions(sinter_opt_program PRIVATE SINTER_VALIDATOR="")
  return()
endif()

add_library(sinter_validator MODULE validator.cpp)
target_include_directories(sinter_validator PRIVATE ..)
target_link_libraries(sinter_validator PRIVATE ${SINTER_SPIRV_TOOLS} sinter_warnings)
set_target_properties(
  sinter_validator
  PROPERTIES PREFIX ""
             OUTPUT_NAME sinter-validator
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
             INSTALL_RPATH $ORIGIN)
add_dependencies(sinter_opt_program sinter_validator)
target_compile_definitions(sinter_opt_program
                           PRIVATE SINTER_VALIDATOR="$<TARGET_FILE_NAME:sinter_validator>")
if(WIN32)
  sinter_export_only(sinter_validator sinter_validator)
  sinter_embed_runtime(sinter_validator)
  install(TARGETS sinter_validator LIBRARY DESTINATION ${SINTER_INSTALL_PLUGINDIR})
else()
  install(
    TARGETS sinter_validator RUNTIME_DEPENDENCIES POST_EXCLUDE_REGEXES "^(/usr)?/lib"
    LIBRARY DESTINATION ${SINTER_INSTALL_PLUGINDIR})
endif()

add_subdirectory(library)
