// Messages in the forms that glslc uses, which editors and build scripts parse.
#pragma once

#include <cstddef>
#include <string_view>

#include "glsl/compiler.hpp"
#include "glslc/request.hpp"

namespace sinter::glslc {

/// "sinter-glslc: SEVERITY: TEXT", for what is not about a source's text.
void print_message(std::string_view severity, std::string_view text);

/// Prints and counts the messages about sources, as -w and -Werror have it.
class Reporter {
 public:
  explicit Reporter(const Request& request) : request_(request) {}

  /// "PLACE: SEVERITY: TEXT". Returns false if it counts as an error.
  bool report(const glsl::Message& message);
  /// Such as "1 warning and 2 errors generated.", or nothing.
  void summarise() const;

 private:
  const Request& request_;
  std::size_t warnings_ = 0;
  std::size_t errors_ = 0;
};

}  // namespace sinter::glslc
