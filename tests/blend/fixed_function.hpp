#pragma once

#include <optional>

#include "tests/blend/application.hpp"
#include "tests/blend/trial.hpp"

namespace sinter::test::blend {

/// The first triangle of `trial`, on those attachments that the device can do by itself.
std::optional<Trial> for_fixed_function(const Application& application, const Trial& trial);

}  // namespace sinter::test::blend
