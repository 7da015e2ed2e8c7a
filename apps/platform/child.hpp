// Work that may crash or hang.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "sinter/result.hpp"

namespace sinter::platform {

/// Passes bytes to the parent, which gets them even if the child then crashes.
using Send = std::function<void(std::string_view)>;

struct ChildRun {
  /// All that it sent.
  std::string heard;
  bool timed_out = false;
  /// Such as "Segmentation fault" or "exit status 0".
  std::string ending;
};

/// Runs `work`, which must not throw, in a copy of this process, and kills that if it sends nothing
/// for `limit`. The caller must have no other threads.
///
/// Windows cannot copy a process, so there `work` runs in this one, with no limit.
Result<ChildRun> run_child(const std::function<void(const Send&)>& work,
                           std::chrono::milliseconds limit);

}  // namespace sinter::platform
