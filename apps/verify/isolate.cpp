#include "verify/isolate.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>

#include "verify/text.hpp"

namespace sinter::device {
namespace {

// The child sends one byte for each step, then kVerdict, the outcome and the message.
constexpr char kBeforeStep = 'b';
constexpr char kAfterStep = 'a';
constexpr char kVerdict = 'v';

void send(int pipe, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = write(pipe, bytes.data(), bytes.size());
    if (sent < 0 && errno != EINTR) _exit(1);
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

[[noreturn]] void be_child(const std::function<Verdict(const OnStep&)>& work, int pipe) {
  // A hung shader must not outlive an interrupted parent, nor a crash leave a core file.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  Verdict verdict;
  try {
    verdict = work([&](Side side) {
      send(pipe, {side == Side::Before ? &kBeforeStep : &kAfterStep, 1});
    });
  } catch (const std::exception& error) {
    verdict = {Outcome::Error, error.what()};
  }
  std::fflush(nullptr);
  send(pipe, std::string{kVerdict, static_cast<char>(verdict.outcome)} + verdict.message);
  _exit(0);
}

/// What the parent has heard from the child.
class Listener {
 public:
  /// Returns false if the child fell silent for `limit`, and true once it closes the pipe.
  bool listen(int pipe, std::chrono::milliseconds limit) {
    std::array<char, 4096> buffer{};
    while (true) {
      pollfd request{.fd = pipe, .events = POLLIN};
      const int ready = poll(&request, 1, static_cast<int>(limit.count()));
      if (ready == 0) return false;
      const ssize_t size = ready > 0 ? read(pipe, buffer.data(), buffer.size()) : -1;
      if (size == 0 || (size < 0 && errno != EINTR)) return true;
      for (ssize_t i = 0; i < size; ++i) hear(buffer[i]);
    }
  }

  std::optional<Verdict> verdict() const {
    if (!report_ || report_->empty()) return std::nullopt;
    return Verdict{static_cast<Outcome>(report_->front()), report_->substr(1)};
  }
  std::optional<Side> side() const { return side_; }

 private:
  void hear(char byte) {
    if (report_) return report_->push_back(byte);
    if (byte == kVerdict) {
      report_.emplace();
      return;
    }
    side_ = byte == kBeforeStep ? Side::Before : Side::After;
  }

  std::optional<std::string> report_;
  std::optional<Side> side_;
};

Verdict blame(std::optional<Side> side, const std::string& failure, Outcome if_after) {
  if (!side) return {Outcome::Error, "the driver " + failure + " while starting"};
  if (side == Side::Before) return {Outcome::Inconclusive, "the driver " + failure + " on BEFORE"};
  return {if_after, "the driver " + failure + " on AFTER"};
}

Verdict system_error(std::string_view action) {
  return {Outcome::Error, concat("cannot ", action, ": ", std::strerror(errno))};
}

}  // namespace

Verdict run_isolated(const std::function<Verdict(const OnStep&)>& work,
                     std::chrono::milliseconds limit) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return system_error("make a pipe");
  const auto [from_child, to_parent] = ends;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) be_child(work, to_parent);
  const Verdict no_child = system_error("start a process");
  close(to_parent);

  Listener listener;
  const bool ended = listener.listen(from_child, limit);
  close(from_child);
  if (child < 0) return no_child;
  if (!ended) kill(child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }

  if (auto verdict = listener.verdict()) return *verdict;
  if (!ended) {
    const double seconds = std::chrono::duration<double>(limit).count();
    return blame(listener.side(), concat("ran past the time limit of ", seconds, " s"),
                 Outcome::Inconclusive);
  }
  const std::string cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                                : concat("exit status ", WEXITSTATUS(status));
  return blame(listener.side(), "crashed (" + cause + ")", Outcome::Different);
}

}  // namespace sinter::device
