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
template <class Handle, class Record>
class Registry {
 public:
  void add(Handle handle, std::shared_ptr<Record> record) {
    const std::unique_lock lock(mutex_);
    records_[handle] = std::move(record);
  }

  /// Null if there is none.
  std::shared_ptr<Record> find(Handle handle) const {
    const std::shared_lock lock(mutex_);
    const auto found = records_.find(handle);
    return found != records_.end() ? found->second : nullptr;
  }

  std::shared_ptr<Record> remove(Handle handle) {
    const std::unique_lock lock(mutex_);
    auto node = records_.extract(handle);
    return node ? std::move(node.mapped()) : nullptr;
  }

  template <class Predicate>
  void remove_if(Predicate predicate) {
    const std::unique_lock lock(mutex_);
    std::erase_if(records_, [&](const auto& entry) { return predicate(*entry.second); });
  }

  void clear() {
    remove_if([](const Record& /*record*/) { return true; });
  }

 private:
  mutable std::shared_mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<Record>> records_;
};

}  // namespace sinter::layer
