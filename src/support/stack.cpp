#include "support/stack.hpp"

#include <exception>
#include <system_error>
#include <thread>

#include "support/failure.hpp"

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
#include <emscripten/stack.h>
#define SINTER_HAS_ONE_STACK
#endif

namespace sinter {

#ifdef SINTER_HAS_ONE_STACK

// There is no other thread, but the stack's end is known, so the next budget comes from this one.
void detail::run_on_fresh_stack(void (*call)(void*), void* work) {
  if (emscripten_stack_get_free() < 2 * kStackBudget) {
    unsupported("nesting this deep needs a larger stack; link with -sSTACK_SIZE=8MB");
  }
  const StackBudget budget;
  call(work);
}

#else

void detail::run_on_fresh_stack(void (*call)(void*), void* work) {
  std::exception_ptr thrown;
  try {
    std::thread([&] {
      const StackBudget budget;
      try {
        call(work);
      } catch (...) {
        thrown = std::current_exception();
      }
    }).join();
  } catch (const std::system_error&) {
    unsupported("nesting this deep needs another thread's stack, and none could be started");
  }
  if (thrown) std::rethrow_exception(thrown);
}

#endif

}  // namespace sinter
