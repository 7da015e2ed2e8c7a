#include "sandbox.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

namespace sinter::random {
namespace {

bool send_bytes(int socket, const void* data, std::size_t size) {
  return send(socket, data, size, MSG_NOSIGNAL) == static_cast<ssize_t>(size);
}

bool receive_bytes(int socket, void* data, std::size_t size) {
  return size == 0 || recv(socket, data, size, MSG_WAITALL) == static_cast<ssize_t>(size);
}

template <class Sequence>
bool send_sequence(int socket, const Sequence& items) {
  const std::size_t count = items.size();
  return send_bytes(socket, &count, sizeof count) &&
         send_bytes(socket, items.data(), count * sizeof items[0]);
}

template <class Sequence>
bool receive_sequence(int socket, Sequence& items) {
  std::size_t count = 0;
  if (!receive_bytes(socket, &count, sizeof count)) return false;
  items.resize(count);
  return receive_bytes(socket, items.data(), count * sizeof items[0]);
}

// An exception must end the child, not unwind into its copy of the parent's callers.
[[noreturn]] void serve(int socket, const Sandbox::Work& work) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  Program program;
  while (receive_sequence(socket, program.spirv) && receive_sequence(socket, program.input)) {
    const Verdict verdict = work(program);
    send_bytes(socket, &verdict.fault, sizeof verdict.fault);
    send_sequence(socket, verdict.detail);
  }
  _exit(0);
}

}  // namespace

Sandbox::Sandbox(Work work, Fault on_death, std::chrono::milliseconds time_limit)
    : work_(std::move(work)), on_death_(on_death), time_limit_(time_limit) {}

Sandbox::~Sandbox() {
  if (child_ != 0) stop();
}

void Sandbox::start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  close(ends[child == 0 ? 0 : 1]);
  if (child == 0) serve(ends[1], work_);
  child_ = child;
  socket_ = ends[0];
}

int Sandbox::stop() {
  kill(child_, SIGKILL);
  int status = 0;
  waitpid(std::exchange(child_, 0), &status, 0);
  close(socket_);
  return status;
}

Verdict Sandbox::run(const Program& program) {
  if (child_ == 0) start();
  if (send_sequence(socket_, program.spirv) && send_sequence(socket_, program.input)) {
    pollfd answer = {socket_, POLLIN, 0};
    if (poll(&answer, 1, static_cast<int>(time_limit_.count())) == 0) {
      stop();
      return {on_death_, "no answer in " + std::to_string(time_limit_.count()) + " ms"};
    }
    Verdict verdict;
    if (receive_bytes(socket_, &verdict.fault, sizeof verdict.fault) &&
        receive_sequence(socket_, verdict.detail)) {
      return verdict;
    }
  }
  const int status = stop();
  return {on_death_, WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                         : "exit status " + std::to_string(WEXITSTATUS(status))};
}

}  // namespace sinter::random
