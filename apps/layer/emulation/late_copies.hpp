// Keeps a destination set up to date with its host, in the bindings that may be updated after
// binding.
//
// An earlier submission may still be reading that set. So once it is filled, only what the program
// has since written is copied again: the program may not write what is being read either.
#pragma once

#include <map>
#include <mutex>
#include <tuple>

#include "layer/vulkan.hpp"

namespace sinter::layer {

struct Device;

/// When each range of a set's descriptors was last written. Any thread may use it.
class WriteLog {
 public:
  /// Call it after the write.
  void note(std::uint32_t binding, std::uint32_t element, std::uint32_t count);

 private:
  friend class LateCopy;

  std::mutex mutex_;
  /// It is 0, and nothing is kept, until the set is first copied.
  std::uint64_t now_ = 0;
  /// By the arguments of `note`.
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, std::uint64_t> times_;
};

class LateCopy {
 public:
  /// `whole` has one copy for each such binding, and `log` is the host's.
  LateCopy(std::vector<VkCopyDescriptorSet> whole, std::shared_ptr<WriteLog> log)
      : whole_(std::move(whole)), log_(std::move(log)) {}

  /// Any thread may call it.
  void update(const Device& device);

 private:
  std::vector<VkCopyDescriptorSet> changes() const;

  std::vector<VkCopyDescriptorSet> whole_;
  std::shared_ptr<WriteLog> log_;
  /// The log's time at the last update, or 0. Its mutex guards this.
  std::uint64_t time_ = 0;
};

}  // namespace sinter::layer
