add_library(
  sinter_blend_judge STATIC
  application.cpp baking.cpp bounds.cpp conversion.cpp fixed_function.cpp generator.cpp judge.cpp
  run_time.cpp trial.cpp
  model/advanced.cpp model/basic.cpp model/error.cpp model/format.cpp model/format_table.cpp
  model/output.cpp rig/bindings.cpp rig/draw.cpp rig/image.cpp)
target_link_libraries(sinter_blend_judge PUBLIC sinter::sinter sinter_device sinter_test_support
                                         PRIVATE sinter_warnings)
# It judges millions of samples, but more optimisation would only slow the build.
target_compile_options(sinter_blend_judge PRIVATE -O1)

add_executable(sinter_blend_soak main.cpp picture.cpp)
target_include_directories(sinter_blend_soak SYSTEM PRIVATE ${SINTER_PNG_INCLUDE_DIR})
target_link_libraries(sinter_blend_soak PRIVATE sinter_blend_judge sinter_cli_common sinter_warnings
                                                ${SINTER_PNG_LIBRARY} ${SINTER_ZLIB_LIBRARY})
target_compile_options(sinter_blend_soak PRIVATE -O0)

sinter_add_test(
  blend
  SOURCES alpha_test.cpp equations_test.cpp fixture.cpp formats_test.cpp semantics_test.cpp
          shaders_test.cpp variations_test.cpp
  LIBRARIES sinter_blend_judge)
set_property(TEST blend APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt LP_NUM_THREADS=0)
