// Checks programs on the CPU and on a driver, out of harm's way, and shrinks those that fail.
#pragma once

#include <chrono>
#include <string>

#include "check.hpp"
#include "generator/program.hpp"
#include "sandbox.hpp"

namespace sinter::random {

struct JudgeOptions {
  Optimiser optimiser = run_sinter;
  /// Also run the `-O` output on the Vulkan device.
  bool use_driver = true;
  Control control = Control::Structured;
  /// For each step of each program.
  std::chrono::milliseconds time_limit = std::chrono::seconds(60);
};

struct Failure {
  Program program;
  Verdict verdict;
};

class Judge {
 public:
  explicit Judge(JudgeOptions options);

  Verdict check(const Program& program);

  /// Cuts the seed's program for as long as it keeps the verdict's fault.
  Failure shrink(std::uint64_t seed, const Verdict& verdict);

 private:
  Verdict check_on_driver(const Program& program);

  JudgeOptions options_;
  Sandbox cpu_;
  Sandbox driver_;
};

/// The failure in the format of tests/cases, with the interpreter's answer as the expected one.
std::string format_case(const Failure& failure);

}  // namespace sinter::random
