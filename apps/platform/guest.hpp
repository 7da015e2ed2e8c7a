// What a library needs of the operating system inside another's program, whose signals, code page
// and exit are not its own.
#pragma once

#include <filesystem>
#include <functional>
#include <thread>

namespace sinter::platform {

/// Empty if the variable is not set.
std::filesystem::path path_in_variable(const char* name);

/// Starts a thread that takes none of the program's signals, other than for a crash of its own. A
/// write past a file size limit then fails, rather than ends the program.
std::thread start_quiet_thread(std::function<void()> work);

/// Has `handler` called at exit, ahead of what was registered earlier, if the program's other
/// threads may still be running then. On Windows they have been ended, wherever they were.
void at_exit_beside_threads(void (*handler)());

}  // namespace sinter::platform
