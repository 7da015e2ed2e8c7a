// Keeps a driver's hang or crash from taking the program with it.
#pragma once

#include <chrono>
#include <functional>

#include "verify/compare.hpp"
#include "verify/verdict.hpp"

namespace sinter::device {

using OnStep = std::function<void(Side)>;

/// Runs `work` in a child process, which is killed if it goes for `limit` without reporting a step.
/// A crash in a step of AFTER is a difference. Running out of time never is: the machine may be
/// busy, or the driver may have had only BEFORE in its cache.
///
/// The caller must have no other threads, and so no open device.
Verdict run_isolated(const std::function<Verdict(const OnStep&)>& work,
                     std::chrono::milliseconds limit);

}  // namespace sinter::device
