#include "support/stack.hpp"

#include <exception>
#include <system_error>
#include <thread>

#include "support/failure.hpp"

namespace sinter {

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

}  // namespace sinter
