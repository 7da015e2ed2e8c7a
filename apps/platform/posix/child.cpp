#include "platform/child.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace sinter::platform {
namespace {

[[noreturn]] void be_child(const std::function<void(const Send&)>& work, int pipe) {
  // A hung child must not outlive an interrupted parent, nor a crash leave a core file.
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  work([pipe](std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t sent = write(pipe, bytes.data(), bytes.size());
      if (sent < 0 && errno != EINTR) _exit(1);
      bytes.remove_prefix(std::max<ssize_t>(sent, 0));
    }
  });
  std::fflush(nullptr);
  _exit(0);
}

/// Returns false if the child fell silent for `limit`, and true once it closes the pipe.
bool listen_to(int pipe, std::chrono::milliseconds limit, std::string& heard) {
  std::array<char, 4096> buffer{};
  while (true) {
    pollfd request{.fd = pipe, .events = POLLIN};
    const int ready = poll(&request, 1, static_cast<int>(limit.count()));
    if (ready == 0) return false;
    const ssize_t size = ready > 0 ? read(pipe, buffer.data(), buffer.size()) : -1;
    if (size == 0 || (size < 0 && errno != EINTR)) return true;
    if (size > 0) heard.append(buffer.data(), size);
  }
}

Error cannot(const std::string& action) {
  const char* const cause = std::strerror(errno);
  return {ErrorKind::Internal, "cannot " + action + ": " + cause};
}

}  // namespace

Result<ChildRun> run_child(const std::function<void(const Send&)>& work,
                           std::chrono::milliseconds limit) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return cannot("make a pipe");
  const auto [from_child, to_parent] = ends;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) be_child(work, to_parent);
  const Error no_child = cannot("start a process");
  close(to_parent);

  ChildRun run;
  run.timed_out = !listen_to(from_child, limit, run.heard);
  close(from_child);
  if (child < 0) return no_child;
  if (run.timed_out) kill(child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  run.ending = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                   : "exit status " + std::to_string(WEXITSTATUS(status));
  return run;
}

}  // namespace sinter::platform
