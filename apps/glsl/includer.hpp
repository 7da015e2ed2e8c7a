// Finds and reads the files of `#include`.
#pragma once

#include <glslang/Public/ShaderLang.h>

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sinter/result.hpp"

namespace sinter::glsl {

/// A file's contents as glslang can read them: with no byte-order mark, and with a line feed to end
/// each line. Fails if they are not text.
Result<std::string> source_text(std::string_view contents);

/// Searches as a C compiler does: `"..."` beside the including file first, then the `-I` folders.
class Includer : public glslang::TShader::Includer {
 public:
  explicit Includer(const std::vector<std::string>& dirs) : dirs_(dirs) {}

  IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override;
  IncludeResult* includeSystem(const char* name, const char* includer, std::size_t depth) override;
  void releaseInclude(IncludeResult*) override {}

  /// The text of each file that has been included, by its path.
  const std::map<std::string, std::string>& files() const { return files_; }

 private:
  IncludeResult* open(const std::filesystem::path& path, std::size_t depth);

  const std::vector<std::string>& dirs_;
  std::map<std::string, std::string> files_;
  std::deque<IncludeResult> results_;
  /// Why a file that is there could not be included. It holds for every later one, or a cycle with
  /// two branches would never end.
  std::string refusal_;
};

}  // namespace sinter::glsl
