#include "glslc/reporter.hpp"

#include <fmt/core.h>

#include <string>

#include "cli/console.hpp"

namespace sinter::glslc {
namespace {

void print_line(std::string_view place, std::string_view severity, std::string_view text) {
  cli::print_to_stderr(cli::escape_controls(fmt::format("{}: {}: {}", place, severity, text)) +
                       "\n");
}

std::string counted(std::size_t count, std::string_view noun) {
  return count == 0 ? "" : fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

void print_message(std::string_view severity, std::string_view text) {
  print_line("sinter-glslc", severity, text);
}

bool Reporter::report(const glsl::Message& message) {
  const bool is_warning = message.severity == glsl::Message::Severity::Warning;
  if (is_warning && request_.hides_warnings) return true;
  const bool is_error = !is_warning || request_.fails_on_warnings;
  ++(is_error ? errors_ : warnings_);
  print_line(message.place, is_error ? "error" : "warning", message.text);
  return !is_error;
}

void Reporter::summarise() const {
  if (warnings_ + errors_ == 0) return;
  cli::print_to_stderr(counted(warnings_, "warning") + (warnings_ && errors_ ? " and " : "") +
                       counted(errors_, "error") + " generated.\n");
}

}  // namespace sinter::glslc
