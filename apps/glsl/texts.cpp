#include "glsl/texts.hpp"

#include <algorithm>
#include <cstdlib>

#include "glsl/names.hpp"

namespace sinter::glsl {
namespace {

constexpr auto kNotFound = std::string_view::npos;

/// Takes `prefix` off `text`, if it is there.
bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Takes the first line off `text`.
std::string_view next_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// The length of "FILE:LINE" at the start of "FILE:LINE: TEXT", or 0. A file's name may hold
/// colons.
std::size_t place_length(std::string_view line) {
  for (std::size_t colon = line.find(':'); colon != kNotFound; colon = line.find(':', colon + 1)) {
    const std::size_t end = line.find_first_not_of("0123456789", colon + 1);
    if (end != kNotFound && end > colon + 1 && line.substr(end).starts_with(": ")) return end;
  }
  return 0;
}

/// Lines that say only that there were errors.
bool is_summary(std::string_view line) {
  return line.ends_with("No code generated.") || line.ends_with("'' : compilation terminated");
}

/// glslang only warns of these, and writes a shader that does something else.
bool changes_meaning(std::string_view warning) {
  return warning.ends_with("Entry point not found") ||
         warning.find("Ignoring initializer for uniform") != kNotFound;
}

}  // namespace

void read_log(std::string_view log, const std::string& path, Output& output) {
  for (bool is_first = true; !log.empty();) {
    std::string_view line = next_line(log);
    line = line.substr(0, line.find_last_not_of(' ') + 1);
    const bool is_warning = consume(line, "WARNING: ") || consume(line, "Warning, ");
    const bool is_error = is_warning
                              ? changes_meaning(line)
                              : consume(line, "ERROR: ") || consume(line, "INTERNAL ERROR: ") ||
                                    consume(line, "UNIMPLEMENTED: ");
    if (line.empty() || is_summary(line)) continue;
    if (!is_warning && !is_error) {
      // It carries on the last message, or is a heading.
      if (!is_first) output.messages.back().text.append(" ").append(line);
      continue;
    }
    const std::size_t length = place_length(line);
    output.messages.push_back({is_error ? Message::Severity::Error : Message::Severity::Warning,
                               length == 0 ? path : std::string(line.substr(0, length)),
                               std::string(line.substr(length == 0 ? 0 : length + 2))});
    output.failed |= is_error;
    is_first = false;
  }
}

std::string place_preamble(std::string_view preprocessed, const std::string& path) {
  if (const std::size_t at = preprocessed.find(kIncludeExtension); at != kNotFound) {
    preprocessed.remove_prefix(at + kIncludeExtension.size());
  }
  std::string body(preprocessed);
  if (body.find("#line ") == kNotFound) return body;

  std::string head;
  const std::size_t start = body.find_first_not_of(" \n");
  if (body.compare(start, 8, "#version") == 0) {
    const std::size_t length = body.find('\n', start) - start;
    head = body.substr(start, length) + "\n";
    body.erase(start, length);
  }
  return head.append(kIncludeExtension) + "#line 1 \"" + path + "\"\n" + body;
}

std::string_view declared_stage(std::string_view preprocessed, const std::string& path,
                                Output& output) {
  std::string_view declared;
  std::string file = path;
  for (long number = 1; !preprocessed.empty(); ++number) {
    std::string_view line = next_line(preprocessed);
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    if (consume(line, "#line ")) {
      number = std::atol(std::string(line).c_str()) - 1;
      const std::size_t quote = line.find('"');
      if (quote != kNotFound) file = line.substr(quote + 1, line.rfind('"') - quote - 1);
    } else if (consume(line, "#pragma shader_stage(")) {
      const std::string word(line.substr(0, line.find(')')));
      const std::string_view stage = stage_named(word);
      const std::string place = file + ":" + std::to_string(number);
      if (stage.empty()) {
        output.fail(place, "'#pragma' : shader_stage names no stage: '" + word + "'");
      } else if (!declared.empty() && stage != declared) {
        output.fail(place, "'#pragma' : an earlier shader_stage differs from '" + word + "'");
      } else {
        declared = stage;
      }
    }
  }
  return declared;
}

}  // namespace sinter::glsl
