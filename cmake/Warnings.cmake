# Every target of the project links to this, privately. The presets turn warnings into errors.
add_library(sinter_warnings INTERFACE)
target_compile_options(
  sinter_warnings
  INTERFACE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wall;-Wextra;-Wshadow;-Wconversion>"
            "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-sign-conversion>"
            # Designated initialisers leave out the members that keep their defaults.
            "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-missing-field-initializers>"
            "$<$<CXX_COMPILER_ID:MSVC>:/utf-8;/bigobj;/Zc:preprocessor;/wd5030>")
