// What `sinter info` prints.
#pragma once

#include <string>

#include "sinter/reflection.hpp"

namespace sinter::cli {

std::string info_json(const Reflection& module);
std::string info_text(const Reflection& module);

}  // namespace sinter::cli
