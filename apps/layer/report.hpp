#pragma once

#include <fstream>
#include <mutex>

#include "layer/compile.hpp"

namespace sinter::layer {

/// The file that SINTER_REPORT names. Threads and processes may share it.
class Report {
 public:
  Result<void> open(const std::filesystem::path& path);

  /// Appends a line, if the report is open. `dump` is the pipeline's folder, or empty.
  void add(const Job& job, const Outcome& outcome, const std::filesystem::path& dump);

 private:
  std::mutex mutex_;
  std::ofstream file_;
};

}  // namespace sinter::layer
