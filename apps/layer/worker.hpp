#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace sinter::layer {

/// A thread for work that only saves time, and so may be left undone. It starts with the first
/// task.
///
/// A program may exit without destroying its device. The exit then waits for the task in hand,
/// which may be in the driver, and no other starts.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  ~Worker() { finish(); }

  /// Never waits. The task is dropped if too many are waiting, or if there can be no thread.
  void post(std::function<void()> task);
  /// Drops the tasks that have not started.
  void cancel();
  /// Waits for the others, and ends the thread. No more may be posted.
  void finish();

 private:
  void run();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  bool is_finishing_ = false;
  std::thread thread_;
};

}  // namespace sinter::layer
