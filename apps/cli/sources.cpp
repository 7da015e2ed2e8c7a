#include "cli/sources.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <optional>

#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "cli/words.hpp"
#include "glsl/compiler.hpp"
#include "platform/files.hpp"

namespace sinter::cli {
namespace {

/// Beside the names of the stages. `.h` and `.inc` are not here, as builds embed shaders in those.
constexpr std::array kSourceExtensions = std::to_array<std::string_view>(
    {"glsl",     "glsli", "glslh", "essl",  "vs",   "fs",    "gs",    "cs",     "ps",
     "tcs",      "tes",   "vsh",   "fsh",   "gsh",  "csh",   "psh",   "vp",     "fp",
     "geo",      "hlsl",  "hlsli", "fx",    "fxh",  "cg",    "cginc", "shader", "compute",
     "gdshader", "usf",   "ush",   "slang", "wgsl", "metal", "cl",    "sir",    "spvasm"});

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
  std::string extension = std::filesystem::path(path).extension().string().erase(0, 1);
  for (char& letter : extension) letter = static_cast<char>(std::tolower(letter & 0xFF));
  return std::ranges::count(glsl::kStages, extension) != 0 ||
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

bool looks_like_source(const std::string& path) {
  const std::string head = read_head(path, kHeadBytes);
  if (head.empty() || head.starts_with(kGeneratedMark)) return false;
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

Result<void> Sources::check_spared(std::string_view writer, const std::string& path) const {
  if (!holds_text(path)) return {};
  const auto file = platform::identity_of(path);
  if (!(file && files_.contains(*file)) && !looks_like_source(path)) return {};
  return bad_option(path + ": " + std::string(writer) + " would overwrite this source text");
}

}  // namespace sinter::cli
