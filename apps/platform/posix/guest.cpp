#include "platform/guest.hpp"

#include <pthread.h>

#include <csignal>
#include <cstdlib>
#include <utility>

namespace sinter::platform {
namespace {

class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t blocked;
    sigfillset(&blocked);
    // Crash reporters, sandboxes and tools that watch memory handle these.
    for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) {
      sigdelset(&blocked, own);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &earlier_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &earlier_, nullptr); }

 private:
  sigset_t earlier_{};
};

}  // namespace

std::filesystem::path path_in_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::thread start_quiet_thread(std::function<void()> work) {
  // A thread starts with its creator's mask.
  const SignalsBlocked blocked;
  return std::thread(std::move(work));
}

void at_exit_beside_threads(void (*handler)()) { std::atexit(handler); }

}  // namespace sinter::platform
