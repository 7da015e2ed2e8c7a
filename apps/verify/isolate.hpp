// Keeps a driver's hang or crash from taking the program with it.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "platform/child.hpp"
#include "verify/compare.hpp"
#include "verify/verdict.hpp"

namespace sinter::device {

/// Is told when a step of a side begins.
using OnStep = std::function<void(Side)>;

/// How the child reports to its parent.
class Reporter {
 public:
  explicit Reporter(platform::Send send) : send_(std::move(send)) {}

  /// A step of this side begins.
  void operator()(Side side) const;
  /// Text without a zero byte, which the parent gets even if the child then crashes.
  void note(std::string_view text) const;

 private:
  platform::Send send_;
};

/// Runs `work` in a child process, which is killed if it goes for `limit` without reporting a step.
/// A crash in a step of AFTER is a difference. Running out of time never is: the machine may be
/// busy, or the driver may have had only BEFORE in its cache.
///
/// See platform::run_child for Windows.
///
/// `notes` gets what the child noted. The caller must have no other threads, and so no open device.
Verdict run_isolated(const std::function<Verdict(const Reporter&)>& work,
                     std::chrono::milliseconds limit, std::string* notes = nullptr);

}  // namespace sinter::device
