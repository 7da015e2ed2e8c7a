// Files for tests. A function that cannot do its job throws.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinter::test {

std::string read_file(const std::filesystem::path& path);
std::vector<std::uint32_t> read_words(const std::filesystem::path& path);

/// Makes the folders above the file too.
void write_file(const std::filesystem::path& path, std::string_view contents);
void write_words(const std::filesystem::path& path, std::span<const std::uint32_t> words);

/// Every file at any depth below `dir` whose extension is `extension` (".spv"), sorted.
std::vector<std::filesystem::path> find_files(const std::filesystem::path& dir,
                                              std::string_view extension);

/// A new folder, removed with everything in it at the end of the scope.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace sinter::test
