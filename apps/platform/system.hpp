// What the programs need of the operating system, beyond standard C++. posix/ and windows/ each
// define all of it. Every string is in UTF-8.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "sinter/result.hpp"

namespace sinter::platform {

/// For the start of `main`. The standard streams then carry bytes unchanged, and a write that
/// cannot be done fails rather than ends the program.
void prepare_program();

/// Whether stderr is a terminal that takes escape sequences.
bool stderr_is_terminal();

std::uint32_t process_id();

/// Empty if it cannot be told.
std::filesystem::path program_path();

void set_variable(const char* name, const std::string& value);
void unset_variable(const char* name);

/// The file name of the Vulkan loader.
const char* vulkan_loader();

/// Loads a shared library for good, and finds a function or a variable in it.
Result<void*> load_symbol(const std::filesystem::path& library, const char* name);

/// No library that is loaded now will be unloaded, where a leak checker could mind.
void keep_libraries_loaded();

/// Runs `work`, which must not throw, on a new thread and waits for it. Only the pages that it
/// touches cost memory. Does nothing if there is no room for the stack.
void run_with_stack(std::size_t bytes, std::function<void()> work);

}  // namespace sinter::platform
