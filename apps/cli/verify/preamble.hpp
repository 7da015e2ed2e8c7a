// Where `verify` gets AFTER's preamble from.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "verify/program.hpp"

namespace sinter::cli {

/// Looks beside the files of AFTER for the NAME.preamble.spv of any of them, or of BEFORE's. Fails
/// if there is none though a module of `after` says that it needs one.
Result<std::optional<device::Binary>> find_preamble(std::span<const std::string> before_paths,
                                                    std::span<const std::string> after_paths,
                                                    std::span<const device::Binary> after);

}  // namespace sinter::cli
