#include "layer/cache/folder.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

namespace sinter::layer {
namespace {

namespace fs = std::filesystem;

constexpr std::uint8_t kSubfolders = 64;
/// A file takes a whole number of these.
constexpr std::uint64_t kBlockBytes = 4096;
/// Of unfinished files too, so that those of a killed process are removed in their turn. Nothing
/// without it is ever removed.
constexpr std::string_view kExtension = ".sinter-cache";

std::uint64_t space_for(std::uint64_t bytes) {
  return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
}

std::string in_hex(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (const std::uint8_t byte : bytes) text += {kDigits[byte / 16], kDigits[byte % 16]};
  return text;
}

/// Another process may be removing the same files.
void trim(const fs::path& subfolder, std::uint64_t limit) {
  struct File {
    fs::file_time_type used;
    std::uint64_t space;
    fs::path path;
  };
  std::vector<File> files;
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(subfolder)) {
    if (file.path().extension() != kExtension) continue;
    const std::uint64_t size = file.file_size(error);
    if (!error) files.push_back({file.last_write_time(error), space_for(size), file.path()});
  }
  std::ranges::sort(files, std::greater(), &File::used);
  std::uint64_t total = 0;
  for (const File& file : files) {
    total += file.space;
    if (total > limit) fs::remove(file.path, error);
  }
}

}  // namespace

CacheFolder::CacheFolder(fs::path path, std::uint64_t limit)
    : path_(std::move(path)), subfolder_limit_(limit / kSubfolders) {}

fs::path CacheFolder::file_of(const Digest& key) const {
  return path_ / std::to_string(key.front() % kSubfolders) / in_hex(key).append(kExtension);
}

std::optional<Words> CacheFolder::read(const Digest& key) const {
  const fs::path path = file_of(key);
  Digest checksum{};
  std::error_code error;
  const std::uint64_t size = fs::file_size(path, error);
  if (error || size < checksum.size() || size > subfolder_limit_) return std::nullopt;

  Words entry((size - checksum.size()) / sizeof(std::uint32_t));
  const auto bytes = std::as_writable_bytes(std::span(entry));
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  file.read(reinterpret_cast<char*>(checksum.data()), std::ssize(checksum));
  if (!file || checksum != checksum_of(key, bytes)) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);
  return entry;
}

std::error_code CacheFolder::write(const Digest& key, const Words& entry) const {
  const auto bytes = std::as_bytes(std::span(entry));
  const Digest checksum = checksum_of(key, bytes);
  if (space_for(bytes.size() + checksum.size()) > subfolder_limit_) return {};
  const fs::path path = file_of(key);
  fs::path unfinished = path;
  unfinished.replace_extension(std::to_string(std::random_device()()).append(kExtension));
  std::error_code error;
  try {
    // Shaders tell what the user runs.
    if (fs::create_directories(path_)) fs::permissions(path_, fs::perms::owner_all, error);
    fs::create_directory(path.parent_path());
    std::ofstream file(unfinished, std::ios::binary);
    file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    file.write(reinterpret_cast<const char*>(checksum.data()), std::ssize(checksum));
    file.close();
    if (!file) throw fs::filesystem_error("cannot write", {errno, std::generic_category()});
    // This may lose a race with another process, which costs only the entry.
    fs::rename(unfinished, path, error);
    if (error) fs::remove(unfinished, error);
    trim(path.parent_path(), subfolder_limit_);
    return {};
  } catch (const fs::filesystem_error& failure) {
    fs::remove(unfinished, error);
    return failure.code();
  }
}

}  // namespace sinter::layer
