# The folder npm/, for `npm pack`. Other builds only declare the glue, so that it is linted.
set(cli ${PROJECT_SOURCE_DIR}/apps/cli)
add_library(sinter_js_glue OBJECT glue.cpp)
target_link_libraries(sinter_js_glue PUBLIC sinter_json PRIVATE sinter_warnings)
if(NOT EMSCRIPTEN)
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/npm)
set(exports clear compile input reflect text word_count words)
list(TRANSFORM exports PREPEND _sinter_js_)
list(JOIN exports , exports)
add_executable(sinter_js ${cli}/info_report.cpp ${cli}/link_json.cpp)
target_link_libraries(sinter_js PRIVATE sinter_js_glue)
set_target_properties(sinter_js PROPERTIES OUTPUT_NAME sinter RUNTIME_OUTPUT_DIRECTORY ${package})
# Above -O1, Emscripten runs Binaryen, and conda-forge's is too old for its Clang. With only
# browsers named, no bundler meets an import of Node's; index.js reads the file there.
target_link_options(
  sinter_js PRIVATE -O1 -g0 --no-entry -sASSERTIONS=0 -sALLOW_MEMORY_GROWTH -sFILESYSTEM=0
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sDYNAMIC_EXECUTION=0
  -sEXPORTED_FUNCTIONS=${exports},_sinter_version -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString)

file(MAKE_DIRECTORY ${package})
foreach(file README.md index.d.ts index.js ../../LICENSE ../../NOTICE)
  configure_file(${file} ${package} COPYONLY)
endforeach()
configure_file(package.json.in ${package}/package.json @ONLY)
add_custom_target(sinter_npm_package DEPENDS sinter_js)
