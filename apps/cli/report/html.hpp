#pragma once

#include <string>
#include <string_view>

#include "cli/console.hpp"

namespace sinter::cli {

/// One line of `text`, fit to stand in an element or a quoted attribute.
inline std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : escape_controls(text)) {
    switch (c) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '"': html += "&quot;"; break;
      default: html += c;
    }
  }
  return html;
}

}  // namespace sinter::cli
