# macOS on Arm. 13.3 is the first release whose libc++ has to_chars for floats.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(zig_target aarch64-macos.13.3)
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)
# CMake insists on this tool, which only installing would run.
set(CMAKE_INSTALL_NAME_TOOL install_name_tool)
