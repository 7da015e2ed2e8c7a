// What `sinter info` prints.
#pragma once

#include <span>
#include <string>

#include "sinter/reflection.hpp"

namespace sinter::cli {

std::string info_json(const Reflection& module, std::span<const UniformUse> uniforms);
std::string info_text(const Reflection& module, std::span<const UniformUse> uniforms);

}  // namespace sinter::cli
