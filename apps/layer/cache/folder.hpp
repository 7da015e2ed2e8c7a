#pragma once

#include <filesystem>
#include <optional>

#include "layer/cache/key.hpp"

namespace sinter::layer {

/// Entries on disk, one in each file. Any number of processes may use a folder, without locks.
///
/// A file is written under another name and then renamed, so it appears whole. It ends with a
/// checksum, which catches what a power cut or another program may do. Files are spread over
/// subfolders that each get an equal part of the limit, so that making room means listing only one.
class CacheFolder {
 public:
  CacheFolder(std::filesystem::path path, std::uint64_t limit);

  const std::filesystem::path& path() const { return path_; }

  /// Absent if there is no such entry, or it is damaged.
  std::optional<Words> read(const Digest& key) const;
  /// Removes the entries that were used longest ago, as far as it must.
  std::error_code write(const Digest& key, const Words& entry) const;

 private:
  std::filesystem::path file_of(const Digest& key) const;

  std::filesystem::path path_;
  std::uint64_t subfolder_limit_;
};

}  // namespace sinter::layer
