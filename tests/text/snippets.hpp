// Small modules from IR text, for tests that look inside the library.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "ir/decorations.hpp"
#include "ir/module.hpp"
#include "support/failure.hpp"
#include "text/parser.hpp"
#include "text/printer.hpp"

namespace sinter::test {

/// Four lines, so a snippet starts on line 5.
inline constexpr std::string_view kTextHeader =
    "sinter-ir 1\nspirv 1.3\nCapability Shader\nMemoryModel Logical GLSL450\n";

inline std::string with_header(std::string_view snippet) {
  return std::string(kTextHeader).append(snippet);
}

inline std::string reprint(std::string_view whole) {
  ir::Module module;
  text::parse(whole, module);
  return text::print(module);
}

/// The module's text after the header and any blank line.
inline std::string print_snippet(const ir::Module& module) {
  const std::string text = text::print(module);
  return text.substr(std::min(text.find_first_not_of('\n', kTextHeader.size()), text.size()));
}

/// The message of the InvalidInput failure that `work` throws.
std::string refusal(auto work) {
  try {
    work();
  } catch (const Failure& failure) {
    return failure.error().kind == ErrorKind::InvalidInput ? failure.what() : "another kind";
  }
  return "no failure";
}

inline ir::Value named(const ir::Module& module, std::string_view name) {
  for (uint32_t i = 1; i < module.value_count(); ++i) {
    if (ir::name_of(module, ir::Value(i)) == name) return ir::Value(i);
  }
  throw std::runtime_error("nothing is named " + std::string(name));
}

}  // namespace sinter::test
