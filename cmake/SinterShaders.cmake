# sinter_add_shaders(TARGET [LINK] [EMBED] SOURCES file... [OUTPUT_DIRECTORY dir]
#                    [INCLUDE_DIRECTORIES dir...] [STATE file] [LAYOUT file|all] [OPTIONS flag...])
#
# Compiles shaders before TARGET is built. docs/building.md describes the arguments.

cmake_policy(VERSION 3.21...3.25)

function(_sinter_find_program result)
  if(TARGET sinter::cli AND NOT SINTER_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
    set(${result} sinter::cli PARENT_SCOPE)
    return()
  endif()
  find_program(SINTER_PROGRAM sinter DOC "The program that sinter_add_shaders runs")
  if(NOT SINTER_PROGRAM)
    message(FATAL_ERROR "sinter_add_shaders needs the sinter program. Install it, set "
                        "SINTER_PROGRAM, or turn SINTER_BUILD_CLI on before adding Sinter.")
  endif()
  set(${result} "${SINTER_PROGRAM}" PARENT_SCOPE)
endfunction()

# The file in `folder` that `sinter` writes for `source`.
function(_sinter_claim_output result source folder suffix)
  cmake_path(GET source FILENAME name)
  if(NOT name MATCHES "\\.spv$")
    string(APPEND name .spv)
  endif()
  cmake_path(APPEND folder "${name}${suffix}" OUTPUT_VARIABLE output)
  get_property(earlier GLOBAL PROPERTY "_sinter_source_of_${output}")
  if(earlier)
    message(FATAL_ERROR "sinter_add_shaders: ${earlier} and ${source} would both be written to "
                        "${output}. Give one call another OUTPUT_DIRECTORY.")
  endif()
  set_property(GLOBAL PROPERTY "_sinter_source_of_${output}" "${source}")
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

# The options that name files. They are made absolute, because the command runs in the build folder,
# where CMake looks for the relative paths of a depfile.
function(_sinter_path_options result)
  set(options)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND options -I "${folder}")
  endforeach()
  if(DEFINED arg_STATE)
    cmake_path(ABSOLUTE_PATH arg_STATE)
    list(APPEND options --state "${arg_STATE}")
  endif()
  if(DEFINED arg_LAYOUT)
    if(NOT arg_LAYOUT STREQUAL "all")
      cmake_path(ABSOLUTE_PATH arg_LAYOUT)
    endif()
    list(APPEND options --layout "${arg_LAYOUT}")
  endif()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

function(sinter_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LINK;EMBED" "OUTPUT_DIRECTORY;STATE;LAYOUT"
                        "SOURCES;INCLUDE_DIRECTORIES;OPTIONS")
  if(NOT TARGET ${target})
    message(FATAL_ERROR "sinter_add_shaders: there is no target ${target}")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sinter_add_shaders: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT arg_SOURCES)
    message(FATAL_ERROR "sinter_add_shaders: SOURCES is missing")
  elseif(DEFINED arg_LAYOUT AND NOT arg_LINK)
    message(FATAL_ERROR "sinter_add_shaders: LAYOUT needs LINK")
  endif()

  _sinter_find_program(program)
  _sinter_path_options(options)
  list(APPEND options ${arg_OPTIONS})

  set(folder shaders)
  if(DEFINED arg_OUTPUT_DIRECTORY)
    set(folder "${arg_OUTPUT_DIRECTORY}")
  endif()
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  set(suffix "")
  if(arg_EMBED)
    set(suffix .h)
    list(APPEND options --emit c-header)
    target_include_directories(${target} PRIVATE "${folder}")
  endif()

  set(sources)
  set(outputs)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    _sinter_claim_output(output "${source}" "${folder}" "${suffix}")
    list(APPEND sources "${source}")
    list(APPEND outputs "${output}")
  endforeach()

  # A target of their own lets the shaders belong to a target of another folder.
  set(index 1)
  while(TARGET ${target}_shaders_${index})
    math(EXPR index "${index} + 1")
  endwhile()
  set(own ${target}_shaders_${index})
  set(work CMakeFiles/${own}.dir)
  file(MAKE_DIRECTORY "${folder}" "${CMAKE_CURRENT_BINARY_DIR}/${work}")

  if(arg_LINK)
    list(JOIN arg_SOURCES " " names)
    add_custom_command(
      OUTPUT ${outputs}
      COMMAND "${program}" link ${sources} -o "${folder}" --depfile ${work}/link.d "${options}"
              > ${work}/varyings.txt
      DEPENDS "${program}" ${sources}
      DEPFILE ${work}/link.d
      COMMENT "Linking shaders ${names}"
      COMMAND_EXPAND_LISTS VERBATIM)
  else()
    foreach(name source output IN ZIP_LISTS arg_SOURCES sources outputs)
      string(MD5 key "${name}")
      add_custom_command(
        OUTPUT "${output}"
        COMMAND "${program}" opt "${source}" -o "${output}" --depfile ${work}/${key}.d "${options}"
        DEPENDS "${program}" "${source}"
        DEPFILE ${work}/${key}.d
        COMMENT "Compiling shader ${name}"
        COMMAND_EXPAND_LISTS VERBATIM)
    endforeach()
  endif()
  add_custom_target(${own} DEPENDS ${outputs})
  add_dependencies(${target} ${own})
endfunction()
