#pragma once

#include <list>
#include <map>

#include "layer/cache/folder.hpp"
#include "layer/worker.hpp"

namespace sinter::layer {

/// The outcomes of earlier jobs, in memory and on disk. Any thread may use it.
class Cache {
 public:
  /// Until then it keeps nothing.
  void open(const CacheSettings& settings);

  /// As `layer::compile`, unless the outcome is known.
  Outcome compile(const Job& job, const Settings& settings);

 private:
  /// An outcome, packed.
  using Entry = std::shared_ptr<const Words>;

  Outcome find_or_compile(const Job& job, const Settings& settings);
  Entry recall(const Digest& key);
  void remember(const Digest& key, const Entry& entry);
  void save(const Digest& key, const Words& entry);

  std::mutex mutex_;
  /// The most recently used comes first.
  std::list<std::pair<Digest, Entry>> entries_;
  std::map<Digest, decltype(entries_)::iterator> places_;
  std::uint64_t bytes_ = 0;
  std::uint64_t memory_limit_ = 0;

  std::optional<CacheFolder> folder_;
  bool has_warned_ = false;
  /// It comes last, so that its tasks end while the other members exist.
  Worker writer_;
};

}  // namespace sinter::layer
