#pragma once

#include <fmt/core.h>

#include <utility>

#include "sinter/result.hpp"

namespace sinter::dropin {

template <class... Parts>
Error mistake(fmt::format_string<Parts...> format, Parts&&... parts) {
  return {ErrorKind::InvalidOption, fmt::format(format, std::forward<Parts>(parts)...)};
}

}  // namespace sinter::dropin
