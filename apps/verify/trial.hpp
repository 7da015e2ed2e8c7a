// Chooses the runs for one program, and draws the verdict from them.
#pragma once

#include "verify/runner.hpp"

namespace sinter::device {

/// Throws what `runner` does.
Verdict hold_trial(Runner& runner, const Plan& plan, const Instruments& instruments,
                   const Program& before, const Program& after, const VerifyOptions& options);

}  // namespace sinter::device
