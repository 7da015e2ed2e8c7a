// Recursion that follows the input's nesting, on a caller's thread whose stack may be small.
//
// A call of the API may use kStackBudget bytes below the frame at which it began. Each recursive
// function whose depth the input decides opens with
//
//     if (stack_is_low()) return on_fresh_stack([&] { visit(region); });
//
// so the rest of that descent runs on a new thread, with a new budget, while this one waits. What
// is measured is bytes, so the bound holds for any compiler's frames. The limits on nesting bound
// the number of threads, and a shader that people write never needs one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

namespace sinter {

/// With what runs between two checks, this fits the smallest default for a thread, musl's 128 KiB.
inline constexpr size_t kStackBudget = size_t{96} << 10;

namespace detail {

/// Stacks grow down. Zero while no StackBudget lives on this thread.
inline constinit thread_local uintptr_t stack_floor = 0;

[[gnu::always_inline]] inline uintptr_t stack_position() {
#ifdef __GNUC__
  // A sanitiser may keep locals on the heap.
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
#else
  const volatile char local = 0;
  return reinterpret_cast<uintptr_t>(&local);
#endif
}

}  // namespace detail

/// Starts a budget here. A callback's call of the API gets its own, as it may run on a fibre.
class StackBudget {
 public:
  StackBudget() { detail::stack_floor = detail::stack_position() - kStackBudget; }
  StackBudget(const StackBudget&) = delete;
  StackBudget& operator=(const StackBudget&) = delete;
  ~StackBudget() { detail::stack_floor = outer_floor_; }

 private:
  uintptr_t outer_floor_ = detail::stack_floor;
};

[[gnu::always_inline]] inline bool stack_is_low() {
  return detail::stack_position() < detail::stack_floor;
}

namespace detail {
void run_on_fresh_stack(void (*call)(void*), void* work);
}

/// Returns or throws what `work` does. It must not reach a user's callback.
template <class Work>
[[gnu::cold, gnu::noinline]] auto on_fresh_stack(Work work) {
  if constexpr (std::is_void_v<decltype(work())>) {
    detail::run_on_fresh_stack([](void* erased) { (*static_cast<Work*>(erased))(); }, &work);
  } else {
    std::optional<decltype(work())> result;
    on_fresh_stack([&] { result = work(); });
    return *std::move(result);
  }
}

}  // namespace sinter
