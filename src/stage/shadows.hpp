// Nothing can see an invocation's outputs before it ends or emits, so until then they may live in
// Private variables, their shadows, which the ordinary passes turn into values. An input may be
// copied into one at the start.
#pragma once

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

/// Between a type and its bare form.
ir::Value convert(ir::Builder& builder, ir::Value value, ir::Value type);

}  // namespace sinter::stage
