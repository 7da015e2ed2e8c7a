#include "glsl/includer.hpp"

#include <fstream>
#include <sstream>

namespace sinter::glsl {

Result<std::string> source_text(std::string_view contents) {
  if (contents.find('\0') != std::string_view::npos) {
    return Error{ErrorKind::InvalidInput, "not UTF-8 text: it holds a zero byte, as UTF-16 does"};
  }
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  std::string text(contents.substr(contents.starts_with(kMark) ? kMark.size() : 0));
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  return text;
}

Includer::IncludeResult* Includer::includeLocal(const char* name, const char* includer,
                                                std::size_t depth) {
  return open(std::filesystem::path(includer).parent_path() / name, depth);
}

Includer::IncludeResult* Includer::includeSystem(const char* name, const char* /*includer*/,
                                                 std::size_t depth) {
  // A whole path needs no folder.
  if (const std::filesystem::path path = name; path.is_absolute()) {
    if (IncludeResult* result = open(path, depth)) return result;
  }
  for (const std::string& dir : dirs_) {
    if (IncludeResult* result = open(std::filesystem::path(dir) / name, depth)) return result;
  }
  // A result with no name is an error message.
  const std::string_view cause = refusal_.empty() ? std::string_view("file not found") : refusal_;
  return &results_.emplace_back("", cause.data(), cause.size(), nullptr);
}

Includer::IncludeResult* Includer::open(const std::filesystem::path& path, std::size_t depth) {
  // glslang has no limit of its own.
  constexpr std::size_t kMaxDepth = 200;
  if (refusal_.empty() && depth > kMaxDepth) refusal_ = "nested too deeply";
  if (!refusal_.empty()) return nullptr;

  const std::string name = path.string();
  if (!files_.contains(name)) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) return nullptr;
    std::ifstream file(path, std::ios::binary);
    if (!file) return nullptr;
    std::ostringstream contents;
    contents << file.rdbuf();
    Result<std::string> text = source_text(contents.view());
    if (!text) {
      refusal_ = text.error().message + ",";
      return nullptr;
    }
    files_[name] = *std::move(text);
  }
  const std::string& text = files_[name];
  return &results_.emplace_back(name, text.data(), text.size(), nullptr);
}

}  // namespace sinter::glsl
