#pragma once

#include <cstdint>
#include <optional>

#include "tests/blend/application.hpp"
#include "tests/blend/trial.hpp"

namespace sinter::test::blend {

/// Random state for up to eight attachments, out of what the device can draw to. A seed gives the
/// same trial wherever the driver is the same.
Trial random_trial(const Application& application, std::uint32_t seed);

enum class Variation { RunTime, Swizzle, SwizzleOnDevice };

/// The same seed's state, with its integers at run time, or with swizzles, which the shader or the
/// device blends through. Nothing if the device can blend none of its attachments.
std::optional<Trial> varied_trial(const Application& application, std::uint32_t seed,
                                  Variation variation);

/// `state` with other factors, ops and masks, all or some at run time. It is not for drawing.
state::ColorOutput other_blending(state::ColorOutput state, Random& random);

}  // namespace sinter::test::blend
