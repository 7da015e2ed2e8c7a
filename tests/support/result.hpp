// For steps that are not under test, and must succeed.
#pragma once

#include <stdexcept>
#include <type_traits>
#include <utility>

#include "sinter/result.hpp"

namespace sinter::test {

template <class T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

}  // namespace sinter::test
