#pragma once

#include <cstdint>

#include "tests/blend/application.hpp"
#include "tests/blend/trial.hpp"

namespace sinter::test::blend {

/// Random state for up to eight attachments, out of what the device can draw to. A seed gives the
/// same trial wherever the driver is the same.
Trial random_trial(const Application& application, std::uint32_t seed);

}  // namespace sinter::test::blend
