// What the user sees. Messages all go to stderr, since stdout may be carrying a module.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "cli/escape.hpp"

namespace sinter::cli {

/// "sinter: error: FILE: CAUSE\n", where `file` is an argument as it was given.
std::string error_line(std::string_view file, std::string_view cause);
std::string warning_line(std::string_view file, std::string_view cause);

void print_to_stderr(std::string_view text);
/// Prints what a command was asked for, and returns the exit status.
int print_result(std::string_view text);

void warn(std::string_view cause);

/// Prints an error, and returns `kFailure`.
int fail(std::string_view cause);
int fail(std::string_view file, std::string_view cause);

/// Shows only on a terminal, and only for several steps. For one thread at a time.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  void advance();
  /// Prints whole lines above the bar.
  void print(std::string_view text);

 private:
  void erase();

  std::size_t total_;
  std::size_t done_ = 0;
  bool enabled_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point last_drawn_;
};

}  // namespace sinter::cli
