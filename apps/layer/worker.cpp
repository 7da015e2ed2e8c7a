#include "layer/worker.hpp"

#include <atomic>
#include <shared_mutex>
#include <system_error>

#include "platform/guest.hpp"
#include "platform/system.hpp"

namespace sinter::layer {
namespace {

constexpr std::size_t kMostWaitingTasks = 1024;

struct Exit {
  const std::uint32_t process = platform::process_id();
  std::atomic<bool> has_begun = false;
  /// Shared by the tasks that are running.
  std::shared_mutex gate;
};

/// Never destroyed.
Exit& process_exit() {
  static Exit& exit = *new Exit;
  return exit;
}

void end_tasks() {
  // A forked child has none of the threads, and would wait for ever.
  if (platform::process_id() != process_exit().process) return;
  process_exit().has_begun = true;
  const std::unique_lock wait(process_exit().gate);
}

void run_unless_exiting(const std::function<void()>& task) {
  const std::shared_lock running(process_exit().gate);
  try {
    if (!process_exit().has_begun) task();
  } catch (const std::exception&) {
    // It is left undone.
  }
}

}  // namespace

void Worker::post(std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  if (tasks_.size() == kMostWaitingTasks) return;
  if (!thread_.joinable()) {
    // It must note this process before any fork.
    process_exit();
    try {
      thread_ = platform::start_quiet_thread([this] { run(); });
    } catch (const std::system_error&) {
      return;
    }
    // For each thread anew, so that it runs before the handlers that the driver has added since.
    platform::at_exit_beside_threads(end_tasks);
  }
  tasks_.push_back(std::move(task));
  changed_.notify_one();
}

void Worker::cancel() {
  const std::lock_guard lock(mutex_);
  tasks_.clear();
}

void Worker::finish() {
  {
    const std::lock_guard lock(mutex_);
    is_finishing_ = true;
  }
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Worker::run() {
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_finishing_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    run_unless_exiting(task);
  }
}

}  // namespace sinter::layer
