// Other processes.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace sinter::test {

struct Finished {
  /// As a shell gives it: 128 plus the signal's number if one ended the process.
  int status;
  std::string out;
  std::string err;
  std::chrono::duration<double> elapsed;
  std::chrono::duration<double> cpu;
  /// The largest resident size. Linux counts this process's own too, as it was at the start.
  std::size_t peak_bytes;
};

/// Runs a program, looked up on the PATH, with an empty stdin. Throws if it cannot be started.
Finished run_program(const std::vector<std::string>& arguments);

/// Runs `work` in a copy of this process, which must have one thread. Its result is the status.
Finished run_forked(const std::function<int()>& work);

}  // namespace sinter::test
