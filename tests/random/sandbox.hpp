// Runs work in a child process, so that a crash or a hang costs one answer and not the whole run.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <string>

#include "check.hpp"
#include "generator/program.hpp"

namespace sinter::random {

class Sandbox {
 public:
  using Work = std::function<Verdict(const Program&)>;

  /// `work` runs only in the child, which keeps its state until it dies. The verdict is then
  /// `on_death`, and the next call starts another child.
  Sandbox(Work work, Fault on_death, std::chrono::milliseconds time_limit);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  Verdict run(const Program& program);

 private:
  void start();
  /// Returns the child's wait status.
  int stop();

  Work work_;
  Fault on_death_;
  std::chrono::milliseconds time_limit_;
  pid_t child_ = 0;
  int socket_ = -1;
};

}  // namespace sinter::random
