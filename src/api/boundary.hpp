// What the functions of sinter.h share: arguments are checked and copied on the way in, and
// failures and results become memory that sinter_free takes.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "pipeline/module.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::api {

/// For the exception that is being handled.
const SinterError* current_error() noexcept;

template <class Work>
const SinterError* guarded(Work work) noexcept {
  const StackBudget budget;
  try {
    work();
    return nullptr;
  } catch (...) {
    return current_error();
  }
}

template <class T>
T& required(T* argument, const char* name) {
  if (argument == nullptr) fail(ErrorKind::InvalidOption, name, " is NULL");
  return *argument;
}

/// Where a result goes. It stays null after an error.
template <class T>
T*& result(T** place) {
  return required(place, "the place for the result") = nullptr;
}

template <class T>
std::span<T> array(T* items, size_t count, const char* name) {
  return {count != 0 ? &required(items, name) : items, count};
}

inline std::span<const std::byte> bytes(const void* data, size_t count, const char* name) {
  return array(static_cast<const std::byte*>(data), count, name);
}

/// Null gives the defaults.
template <class Cpp, class C>
Cpp copy_in(const C* twin) {
  detail::FromC copy;
  Cpp cpp;
  copy(cpp, twin);
  if (copy.problem != nullptr) fail(ErrorKind::InvalidOption, copy.problem);
  return cpp;
}

/// Fails on a value that C allows and the C++ types do not.
void check_options(const Options& options);
Options options_in(const SinterOptions* twin);

/// The caller's modules, as the rest of the library takes them.
class Borrowed {
 public:
  Borrowed(SinterModule* const* handles, size_t count);
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed();

  std::span<Module> all() { return modules_; }
  Module& only() { return modules_.front(); }

 private:
  std::vector<Module> modules_;
};

struct Owner {
  Owner() = default;
  Owner(const Owner&) = delete;
  Owner& operator=(const Owner&) = delete;
  virtual ~Owner() = default;
};

/// sinter_free finds the owner just in front of the pointer that it is given.
template <class C>
struct Labelled {
  Owner* owner;
  C twin;
};

/// Keeps `value`, and returns the struct that `fill(copy, value, twin)` makes of it.
template <class C, class Cpp, class Fill>
const C* hand_out(Cpp value, Fill fill) {
  static_assert(offsetof(Labelled<C>, twin) == sizeof(void*));
  struct Result final : Owner {
    explicit Result(Cpp&& kept) : cpp(std::move(kept)) {}

    Cpp cpp;
    detail::ToC copy;
    Labelled<C> labelled = {this, {}};
  };
  auto owner = std::make_unique<Result>(std::move(value));
  fill(owner->copy, owner->cpp, owner->labelled.twin);
  return &owner.release()->labelled.twin;
}

template <class C, class Cpp>
const C* hand_out(Cpp value) {
  return hand_out<C>(std::move(value),
                     [](detail::ToC& copy, const Cpp& cpp, C& twin) { copy(cpp, twin); });
}

}  // namespace sinter::api
