# Static, as a shared libpng would be loaded at the start of every command.
find_path(SINTER_PNG_INCLUDE_DIR png.h REQUIRED)
find_library(SINTER_PNG_LIBRARY NAMES libpng.a png REQUIRED)
find_library(SINTER_ZLIB_LIBRARY NAMES libz.a z REQUIRED)

add_library(sinter_cli_verify STATIC bisect.cpp images.cpp preamble.cpp verify.cpp)
target_include_directories(sinter_cli_verify SYSTEM PRIVATE ${SINTER_PNG_INCLUDE_DIR})
target_link_libraries(sinter_cli_verify PUBLIC sinter_cli_common
                                        PRIVATE sinter_verifier sinter_warnings
                                                ${SINTER_PNG_LIBRARY} ${SINTER_ZLIB_LIBRARY})
