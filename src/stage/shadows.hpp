// Nothing can see an invocation's outputs before it ends or emits, so until then they may live in
// Private variables, their shadows, which the ordinary passes turn into values. An input may be
// copied into one at the start.
#pragma once

#include <functional>
#include <vector>

#include "stage/stage.hpp"

namespace sinter::stage {

/// Sends every use of each variable to a new Private one, which starts with its initializer, and
/// returns those. The caller fills or drains them, and may remove the originals. The code must not
/// interpolate the variables.
///
/// A shadow's type is bare: it lacks the decorations, such as Block and Location, that only an
/// interface may have, and has 32-bit numbers for narrow ones that the module can only store.
std::vector<ir::Value> add_shadows(Stage& stage, ir::Values variables);

/// Gives outputs shadows, and at each exit writes to each what `edit` makes of its final value.
/// Both are of bare type. The shader goes on seeing its own values.
void edit_outputs(Stage& stage, ir::Values outputs,
                  const std::function<ir::Value(ir::Value)>& edit);

}  // namespace sinter::stage
