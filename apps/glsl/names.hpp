// The words that name a stage or a language. Programs use these without loading the front end.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <string>
#include <string_view>

#include "common/split.hpp"
#include "glsl/compiler.hpp"

namespace sinter::glsl {

/// The one of `kStages` that an extension, an option or a pragma means by `word`, or "".
inline std::string_view stage_named(std::string_view word) {
  // In the order of `kStages`.
  constexpr std::array<std::string_view, kStages.size()> kOtherNames = {
      "vertex vs vsh vshader vp glslv",
      "tesscontrol tcs hs",
      "tesseval tes ds",
      "geometry gs gsh gshader geo glslg",
      "fragment fs fsh fshader fp glslf ps psh",
      "compute cs csh",
      "raygen",
      "intersect",
      "anyhit",
      "closest",
      "miss",
      "callable"};
  for (std::size_t i = 0; i < kStages.size(); ++i) {
    if (word == kStages[i] || std::ranges::count(split_words(kOtherNames[i]), word) != 0) {
      return kStages[i];
    }
  }
  return {};
}

/// In lower case, and without the dot.
inline std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string().erase(0, 1);
  for (char& letter : extension) letter = static_cast<char>(std::tolower(letter & 0xFF));
  return extension;
}

inline bool names_language(const std::filesystem::path& path) {
  return std::ranges::count(kLanguages, extension_of(path)) != 0;
}

/// "frag" for a.frag, A.FS and a.ps.hlsl, and "" if the name gives no stage.
inline std::string_view stage_from_name(const std::filesystem::path& path) {
  return stage_named(extension_of(names_language(path) ? path.stem() : path));
}

inline bool is_hlsl(const std::filesystem::path& path, const Options& options) {
  return (options.language.empty() ? extension_of(path) : options.language) == "hlsl";
}

}  // namespace sinter::glsl
