#include "cli/console.hpp"

#include <cstdio>

#include "cli/command.hpp"
#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "common/split.hpp"
#include "platform/system.hpp"

namespace sinter::cli {
namespace {

std::string line(std::string_view severity, std::string_view text) {
  std::string lines;
  for (const std::string& each : split_words(text, {&kNextError, 1})) {
    lines += "sinter: " + std::string(severity) + ": " + escape_controls(each) + "\n";
  }
  return lines;
}

std::string about(std::string_view file, std::string_view cause) {
  return in_file(file, {ErrorKind::InvalidInput, std::string(cause)}).message;
}

}  // namespace

std::string error_line(std::string_view file, std::string_view cause) {
  return line("error", about(file, cause));
}

std::string warning_line(std::string_view file, std::string_view cause) {
  return line("warning", about(file, cause));
}

void print_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

int print_result(std::string_view text) {
  const Result<void> written = write_file(std::string(kStandardStream), text);
  return written ? kSuccess : fail(written.error().message);
}

void warn(std::string_view cause) { print_to_stderr(line("warning", cause)); }

int fail(std::string_view cause) {
  print_to_stderr(line("error", cause));
  return kFailure;
}

int fail(std::string_view file, std::string_view cause) { return fail(about(file, cause)); }

ProgressBar::ProgressBar(std::size_t total)
    : total_(total), enabled_(total > 1 && platform::stderr_is_terminal()) {}

void ProgressBar::advance() {
  constexpr std::size_t kWidth = 30;
  constexpr std::chrono::milliseconds kInterval(50);
  ++done_;
  if (!enabled_) return;
  const auto now = std::chrono::steady_clock::now();
  if (visible_ && now - last_drawn_ < kInterval) return;
  const std::size_t filled = kWidth * done_ / total_;
  print_to_stderr("\r[" + std::string(filled, '#') + std::string(kWidth - filled, '.') + "] " +
                  std::to_string(done_) + "/" + std::to_string(total_));
  visible_ = true;
  last_drawn_ = now;
}

void ProgressBar::print(std::string_view text) {
  if (text.empty()) return;
  erase();
  print_to_stderr(text);
}

void ProgressBar::erase() {
  if (visible_) print_to_stderr("\r\x1b[K");
  visible_ = false;
}

}  // namespace sinter::cli
