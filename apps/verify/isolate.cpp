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
#include <sstream>

#include "verify/text.hpp"

namespace sinter::device {
namespace {

/// Each message from the child is one of these, then any text, then a zero byte. A verdict's text
/// starts with the digit of its outcome.
enum Tag : char { kBeforeStep = 'b', kAfterStep = 'a', kNote = 'n', kVerdict = 'v' };

void send(int pipe, Tag tag, std::string_view text = {}) {
  const std::string message = std::string(1, tag).append(text) + '\0';
  for (std::string_view bytes = message; !bytes.empty();) {
    const ssize_t sent = write(pipe, bytes.data(), bytes.size());
    if (sent < 0 && errno != EINTR) _exit(1);
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

[[noreturn]] void be_child(const std::function<Verdict(const Reporter&)>& work, int pipe) {
  // A hung shader must not outlive an interrupted parent, nor a crash leave a core file.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  Verdict verdict;
  try {
    verdict = work(Reporter(pipe));
  } catch (const std::exception& error) {
    verdict = {Outcome::Error, error.what()};
  }
  std::fflush(nullptr);
  send(pipe, kVerdict, concat(static_cast<int>(verdict.outcome), verdict.message));
  _exit(0);
}

/// Returns false if the child fell silent for `limit`, and true once it closes the pipe.
bool listen_to(int pipe, std::chrono::milliseconds limit, std::ostream& heard) {
  std::array<char, 4096> buffer{};
  while (true) {
    pollfd request{.fd = pipe, .events = POLLIN};
    const int ready = poll(&request, 1, static_cast<int>(limit.count()));
    if (ready == 0) return false;
    const ssize_t size = ready > 0 ? read(pipe, buffer.data(), buffer.size()) : -1;
    if (size == 0 || (size < 0 && errno != EINTR)) return true;
    if (size > 0) heard.write(buffer.data(), size);
  }
}

Verdict blame(std::optional<Side> side, const std::string& failure, Outcome if_after) {
  if (!side) return {Outcome::Error, "the driver " + failure + " while starting"};
  if (side == Side::Before) return {Outcome::Inconclusive, "the driver " + failure + " on BEFORE"};
  return {if_after, "the driver " + failure + " on AFTER"};
}

Verdict system_error(std::string_view action) {
  return {Outcome::Error, concat("cannot ", action, ": ", std::strerror(errno))};
}

}  // namespace

void Reporter::operator()(Side side) const {
  send(pipe_, side == Side::Before ? kBeforeStep : kAfterStep);
}

void Reporter::note(std::string_view text) const { send(pipe_, kNote, text); }

Verdict run_isolated(const std::function<Verdict(const Reporter&)>& work,
                     std::chrono::milliseconds limit, std::string* notes) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return system_error("make a pipe");
  const auto [from_child, to_parent] = ends;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) be_child(work, to_parent);
  const Verdict no_child = system_error("start a process");
  close(to_parent);

  std::stringstream heard;
  const bool ended = listen_to(from_child, limit, heard);
  close(from_child);
  if (child < 0) return no_child;
  if (!ended) kill(child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }

  std::optional<Side> side;
  // A message that lacks its end was cut short.
  for (std::string message; std::getline(heard, message, '\0').good();) {
    switch (message[0]) {
      case kBeforeStep: side = Side::Before; break;
      case kAfterStep: side = Side::After; break;
      case kVerdict: return {static_cast<Outcome>(message[1] - '0'), message.substr(2)};
      default:
        if (notes != nullptr) notes->append(message, 1);
    }
  }
  if (!ended) {
    const double seconds = std::chrono::duration<double>(limit).count();
    return blame(side, concat("ran past the time limit of ", seconds, " s"), Outcome::Inconclusive);
  }
  const std::string cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                                : concat("exit status ", WEXITSTATUS(status));
  return blame(side, "crashed (" + cause + ")", Outcome::Different);
}

}  // namespace sinter::device
