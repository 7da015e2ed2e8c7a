// The names in a depfile, which Make and Ninja must both read as they were meant.
#pragma once

#include <string>

#include "sinter/result.hpp"

namespace sinter::cli {

/// Which side of a rule's colon a name is on.
enum class Side { Target, Prerequisite };

/// `path` with its escapes. Fails if no spelling suits both programs.
Result<std::string> spell_for_depfile(const std::string& path, Side side);

}  // namespace sinter::cli
