// The JSON that `sinter link` prints.
#pragma once

#include <span>
#include <string>

#include "sinter/link.hpp"

namespace sinter::cli {

std::string to_json(std::span<const LinkedInterface> interfaces);

}  // namespace sinter::cli
