// The module round a pass test, which README.md describes.
#pragma once

#include <string>

namespace sinter::test {

inline constexpr const char* kScaffoldEnv = "vulkan1.1";

/// The one above, unless the case is a kernel.
const char* scaffold_env(const std::string& source);

std::string add_scaffold(const std::string& source);
/// Takes from a printed module what `add_scaffold(source)` added, and blank lines.
std::string remove_scaffold(const std::string& source, std::string printed);

}  // namespace sinter::test
