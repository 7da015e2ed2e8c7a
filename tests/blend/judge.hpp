// Judges what the device drew.
//
// Frame i is compared with the model's result for triangle i on top of frame i - 1. Errors
// therefore do not pile up, yet a draw that mishandles overlap still fails.
#pragma once

#include <string>

#include "tests/blend/application.hpp"
#include "tests/blend/bounds.hpp"
#include "tests/blend/trial.hpp"

namespace sinter::test::blend {

enum class Against { Model, ModelAndFixedFunction };

/// Lowers, draws and compares, and returns the first fault or "". Fixed function gets as much of
/// the state as the device has.
std::string judge(Application& application, const Trial& trial, Against against, Tally& tally);

}  // namespace sinter::test::blend
