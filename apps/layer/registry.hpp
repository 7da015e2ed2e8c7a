#pragma once

#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <utility>

namespace sinter::layer {

/// What the layer knows of each live object of one type. Any thread may use it.
///
/// Remove a record before destroying its object, since the driver may then reuse the handle.
/// Equal objects may also share a handle, which is live until each of them is destroyed.
template <class Handle, class Record>
class Registry {
 public:
  void add(Handle handle, std::shared_ptr<Record> record) {
    const std::unique_lock lock(mutex_);
    Entry& entry = records_[handle];
    entry = {std::move(record), entry.objects + 1};
  }

  /// Null if there is none.
  std::shared_ptr<Record> find(Handle handle) const {
    const std::shared_lock lock(mutex_);
    const auto found = records_.find(handle);
    return found != records_.end() ? found->second.record : nullptr;
  }

  /// Returns the record if it is now gone.
  std::shared_ptr<Record> remove(Handle handle) {
    const std::unique_lock lock(mutex_);
    const auto found = records_.find(handle);
    if (found == records_.end() || --found->second.objects != 0) return nullptr;
    return std::move(records_.extract(found).mapped().record);
  }

  template <class Predicate>
  void remove_if(Predicate predicate) {
    const std::unique_lock lock(mutex_);
    std::erase_if(records_, [&](const auto& each) { return predicate(*each.second.record); });
  }

  void clear() {
    remove_if([](const Record& /*record*/) { return true; });
  }

 private:
  struct Entry {
    std::shared_ptr<Record> record;
    std::size_t objects = 0;
  };

  mutable std::shared_mutex mutex_;
  std::unordered_map<Handle, Entry> records_;
};

}  // namespace sinter::layer
