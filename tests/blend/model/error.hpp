// How far a stored value is from the exact one. docs/testing-state.md defines the units.
#pragma once

#include "tests/blend/model/format.hpp"
#include "tests/blend/model/output.hpp"

namespace sinter::test::blend {

/// In units in the last place. Infinite for an exact channel that differs.
double error_of(const Format& format, int channel, double stored, const Expected& expected);

}  // namespace sinter::test::blend
