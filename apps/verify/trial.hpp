// Chooses the runs for one program, and draws the verdict from them.
#pragma once

#include "verify/runner.hpp"

namespace sinter::device {

/// Throws what `runner` does.
Verdict hold_trial(Runner& runner, const Case& subject);

}  // namespace sinter::device
