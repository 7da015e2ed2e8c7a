// What a mistyped word was meant to be.
#pragma once

#include <span>
#include <string_view>

namespace sinter::cli {

/// The candidate that is a few slips away from `word`, or that starts it or is started by it, or
/// else "". Leading dashes do not count.
std::string_view closest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace sinter::cli
