#include "cli/sources.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <fstream>
#include <optional>

#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "cli/words.hpp"
#include "glsl/names.hpp"
#include "platform/files.hpp"

namespace sinter::cli {
namespace {

/// Beside the names of stages and languages. `.h` and `.inc` are not here, as builds embed shaders
/// in those.
constexpr std::array kSourceExtensions = std::to_array<std::string_view>(
    {"glsli", "glslh", "essl", "hlsli", "fx", "fxh", "cg", "cginc", "shader", "gdshader", "usf",
     "ush", "slang", "wgsl", "metal", "cl", "sir", "spvasm"});

/// With the spaces taken out. None starts a C header.
constexpr std::array kFirstLines = std::to_array<std::string_view>(
    {"#version", "#extension", "#pragmashader_stage", "layout(", "precision", "uniform", "cbuffer",
     "[numthreads(", "[[vk::", "sinter-ir", ";SPIR-V", "OpCapability"});

/// Room for a licence before the first line of code.
constexpr std::size_t kHeadBytes = std::size_t{64} << 10;

std::string read_head(const std::string& path, std::size_t size) {
  std::string head(size, '\0');
  std::ifstream file(path, std::ios::binary);
  head.resize(file.read(head.data(), std::ssize(head)).gcount());
  return head;
}

bool has_source_name(const std::string& path) {
  const std::string extension = glsl::extension_of(path);
  return !glsl::stage_named(extension).empty() || glsl::names_language(path) ||
         std::ranges::count(kSourceExtensions, extension) != 0;
}

/// Comments and blank lines are passed over.
bool starts_as_source(std::string head) {
  // This also drops a byte-order mark, and the zeros of UTF-16.
  std::erase_if(head, [](char byte) { return byte != '\n' && std::isgraph(byte & 0xFF) == 0; });
  std::string_view rest = head;
  while (rest.starts_with('\n') || rest.starts_with("//") || rest.starts_with("/*")) {
    const std::string_view end = rest.starts_with("/*") ? "*/" : "\n";
    const std::size_t at = rest.find(end, end.size() == 2 ? 2 : 0);
    if (at == std::string_view::npos) return false;
    rest.remove_prefix(at + end.size());
  }
  return std::ranges::any_of(kFirstLines, [&](auto start) { return rest.starts_with(start); });
}

bool looks_like_source(const std::string& path, std::string_view own_start) {
  const std::string head = read_head(path, kHeadBytes);
  if (head.empty() || head.starts_with(own_start)) return false;
  return has_source_name(path) || starts_as_source(head);
}

}  // namespace

bool holds_text(const std::string& path) {
  return path != kStandardStream && platform::identity_of(path) &&
         !starts_with_magic(read_head(path, 4));
}

void Sources::add(const std::string& path) {
  if (const auto file =
          path == kStandardStream ? platform::identity_of_stdin() : platform::identity_of(path)) {
    files_.insert(*file);
  }
}

Result<void> Sources::check_spared(std::string_view writer, const std::string& path,
                                   std::string_view own_start) const {
  if (!holds_text(path)) return {};
  const auto file = platform::identity_of(path);
  if (!(file && files_.contains(*file)) && !looks_like_source(path, own_start)) return {};
  return bad_option(path + ": " + std::string(writer) + " would overwrite this source text");
}

}  // namespace sinter::cli
