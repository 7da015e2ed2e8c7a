#pragma once

#include <new>
#include <type_traits>

#include "sinter/result.hpp"
#include "support/failure.hpp"

namespace sinter::pipeline {

/// Runs `work` at the edge of the library, where a Failure becomes a value.
template <class Work>
Result<std::invoke_result_t<Work>> guarded(Work work) {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
      work();
      return {};
    } else {
      return work();
    }
  } catch (const Failure& failure) {
    return failure.error();
  } catch (const std::bad_alloc&) {
    return Error{ErrorKind::Internal, "out of memory"};
  }
}

}  // namespace sinter::pipeline
