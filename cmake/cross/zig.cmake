# Clang, libc++ and a C library for `zig_target`, from the `zig` on the PATH.
find_program(SINTER_ZIG zig REQUIRED)
set(CMAKE_C_COMPILER ${SINTER_ZIG} cc -target ${zig_target})
set(CMAKE_CXX_COMPILER ${SINTER_ZIG} c++ -target ${zig_target})
set(CMAKE_CXX_ARCHIVE_CREATE "${SINTER_ZIG} ar qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
# Zig adds debug info and sanitisers unless told not to, and builds its libc++ anew for each mode.
set(CMAKE_CXX_FLAGS_INIT "-O2 -g0 -fno-sanitize=undefined")
# It always links its runtime in, and refuses the linker options that ask for that.
set(SINTER_STATIC_RUNTIME OFF)

set(CMAKE_FIND_ROOT_PATH ${CMAKE_BINARY_DIR}/sysroot)
include(${CMAKE_CURRENT_LIST_DIR}/target-only.cmake)
