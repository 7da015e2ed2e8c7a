// The layer's threads, which are guests in another's program.
#include "layer/worker.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>

namespace sinter::layer {
namespace {

bool is_blocked_here(int signal) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return sigismember(&blocked, signal) == 1;
}

TEST(Worker, TakesNoSignalButThoseOfACrash) {
  bool has_run = false;
  Worker worker;
  worker.post([&] {
    // The first comes of a write past `ulimit -f`, and would end the program.
    for (const int signal : {SIGXFSZ, SIGTERM, SIGINT}) EXPECT_TRUE(is_blocked_here(signal));
    EXPECT_FALSE(is_blocked_here(SIGSEGV));
    has_run = true;
  });
  worker.finish();
  EXPECT_TRUE(has_run);
  EXPECT_FALSE(is_blocked_here(SIGTERM));
}

[[noreturn]] void exit_during_a_task() {
  static std::atomic<bool> is_in_driver = false;
  // The cache writes before the driver has made a pipeline, and so has registered its clean-up.
  Worker writer;
  writer.post([] {});
  std::atexit([] { std::_Exit(is_in_driver ? EXIT_FAILURE : EXIT_SUCCESS); });
  Worker compiler;
  std::atomic<bool> has_begun = false;
  compiler.post([&] {
    is_in_driver = true;
    has_begun = true;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    is_in_driver = false;
  });
  while (!has_begun) std::this_thread::yield();
  std::exit(EXIT_FAILURE);
}

TEST(Worker, EndsItsTaskBeforeTheDriverCleansUpAtExit) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_during_a_task(), testing::ExitedWithCode(EXIT_SUCCESS), "");
}

}  // namespace
}  // namespace sinter::layer
