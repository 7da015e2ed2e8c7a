#pragma once

#include <string>

#include "tests/blend/application.hpp"

namespace sinter::test::blend {

/// Writes a PNG file with a column for each of six modes: fixed function above, lowered below.
/// Returns the largest difference between the two in any channel, out of 255.
int write_picture(Application& application, const std::string& path);

}  // namespace sinter::test::blend
