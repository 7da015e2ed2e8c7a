# Static, as a shared libpng would be loaded at the start of every command.
find_path(SINTER_PNG_INCLUDE_DIR png.h)
find_library(SINTER_PNG_LIBRARY NAMES libpng.a png)
find_library(SINTER_ZLIB_LIBRARY NAMES libz.a z)

add_library(sinter_cli_verify STATIC bisect.cpp images.cpp preamble.cpp verify.cpp)
target_link_libraries(sinter_cli_verify PUBLIC sinter_cli_common
                                        PRIVATE sinter_verifier sinter_warnings)
if(SINTER_PNG_INCLUDE_DIR AND SINTER_PNG_LIBRARY AND SINTER_ZLIB_LIBRARY)
  target_compile_definitions(sinter_cli_verify PRIVATE SINTER_HAS_PNG)
  target_include_directories(sinter_cli_verify SYSTEM PRIVATE ${SINTER_PNG_INCLUDE_DIR})
  target_link_libraries(sinter_cli_verify PRIVATE ${SINTER_PNG_LIBRARY} ${SINTER_ZLIB_LIBRARY})
else()
  message(NOTICE "Sinter: libpng was not found, so `sinter verify` will write no pictures")
endif()
