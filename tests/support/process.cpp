#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <system_error>

#include "tests/support/files.hpp"

namespace sinter::test {
namespace {

[[noreturn]] void throw_error(int code, const std::string& what) {
  throw std::system_error(code, std::generic_category(), what);
}

/// A file in memory. Unlike a pipe, it never blocks the process that writes to it.
class Capture {
 public:
  Capture() : file_(memfd_create("output", MFD_CLOEXEC)) {
    if (file_ < 0) throw_error(errno, "memfd_create");
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { close(file_); }

  int file() const { return file_; }
  std::string text() const { return read_file("/proc/self/fd/" + std::to_string(file_)); }

 private:
  int file_;
};

std::chrono::duration<double> seconds(timeval time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
}

/// `start` takes the files for stdout and stderr.
Finished supervise(const std::function<pid_t(int, int)>& start) {
  const Capture out;
  const Capture err;
  const auto begin = std::chrono::steady_clock::now();
  const pid_t child = start(out.file(), err.file());
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) < 0) throw_error(errno, "wait4");
  const auto end = std::chrono::steady_clock::now();
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = out.text(),
          .err = err.text(),
          .elapsed = end - begin,
          .cpu = seconds(usage.ru_utime) + seconds(usage.ru_stime),
          .peak_bytes = static_cast<std::size_t>(usage.ru_maxrss) << 10};
}

/// An exception must not carry the copy back into the caller's code.
[[noreturn]] void finish_copy(const std::function<int()>& work) noexcept {
  const int status = work();
  std::fflush(nullptr);
  _exit(status);
}

}  // namespace

Finished run_program(const std::vector<std::string>& arguments) {
  std::vector<char*> argv;
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  return supervise([&](int out, int err) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
    pid_t child = 0;
    const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw_error(error, arguments[0]);
    return child;
  });
}

Finished run_forked(const std::function<int()>& work) {
  std::fflush(nullptr);
  return supervise([&](int out, int err) {
    const pid_t child = fork();
    if (child < 0) throw_error(errno, "fork");
    if (child == 0) {
      dup2(out, STDOUT_FILENO);
      dup2(err, STDERR_FILENO);
      finish_copy(work);
    }
    return child;
  });
}

}  // namespace sinter::test
