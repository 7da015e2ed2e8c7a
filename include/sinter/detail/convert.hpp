// Copies between the C++ structs and their twins in sinter.h. Nothing in `detail` is part of the
// API.
//
// SINTER_TWINS pairs the members of two structs once, and serves both directions. If a member of
// either is left out, tests/api/members_test.py names it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sinter/sinter.hpp"

/// Starts the function that calls `copy` for each member of `cpp` and its twin in `c`.
#define SINTER_TWINS(Cpp, C) void pair_members(auto& copy, Is<Cpp> auto& cpp, Is<C> auto& c)

/// Calls it for up to 20 members that have one name in both. Each rescan takes one off the list.
#define SINTER_SAME(...) SINTER_SCAN_16(SINTER_SAME_FIRST(__VA_ARGS__))
#define SINTER_SAME_FIRST(name, ...) \
  copy(cpp.name, c.name) __VA_OPT__(, SINTER_SAME_REST SINTER_LATER(__VA_ARGS__))
#define SINTER_LATER ()
#define SINTER_SAME_REST() SINTER_SAME_FIRST
#define SINTER_SCAN_16(...) SINTER_SCAN_4(SINTER_SCAN_4(SINTER_SCAN_4(SINTER_SCAN_4(__VA_ARGS__))))
#define SINTER_SCAN_4(...) SINTER_SCAN(SINTER_SCAN(SINTER_SCAN(SINTER_SCAN(__VA_ARGS__))))
#define SINTER_SCAN(...) __VA_ARGS__

namespace sinter::detail {

template <class T, class Plain>
concept Is = std::is_same_v<std::remove_cvref_t<T>, Plain>;

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <class T>
concept Growing = requires(T twin) {
  twin.struct_size;
};

/// What it makes points into the C++ object and into its own memory, so both must outlast that.
class ToC {
 public:
  /// For the arguments of a call that works on `modules`.
  explicit ToC(std::span<Module> modules = {}) : modules_(modules) {}
  ToC(const ToC&) = delete;
  ToC& operator=(const ToC&) = delete;

  std::span<const Module> modules() const { return modules_; }
  SinterModule* const* handles() {
    auto* const handles = allocate<SinterModule*>(modules_.size());
    for (std::size_t i = 0; i < modules_.size(); ++i) handles[i] = modules_[i].handle();
    return handles;
  }

  template <class C, class Cpp>
  C* twin(const Cpp& cpp) {
    C* const c = allocate<C>(1);
    (*this)(cpp, *c);
    return c;
  }

  template <class Cpp, class C>
  void operator()(const Cpp& cpp, C& c) {
    if constexpr (Number<C>) {
      c = static_cast<C>(cpp);
    } else if constexpr (std::is_pointer_v<C>) {
      c = twin<std::remove_cvref_t<decltype(*c)>>(cpp);
    } else {
      if constexpr (Growing<C>) c.struct_size = sizeof c;
      pair_members(*this, cpp, c);
    }
  }
  void operator()(const std::string& cpp, const char*& c) { c = cpp.c_str(); }
  void operator()(const std::optional<std::uint32_t>& cpp, SinterOptional& c) {
    c = {cpp.has_value(), cpp.value_or(0)};
  }
  template <class Cpp, class C>
  void operator()(const std::optional<Cpp>& cpp, const C*& c) {
    if (cpp) (*this)(*cpp, c);
  }
  template <class Cpp, class C, std::size_t kSize>
  void operator()(const std::array<Cpp, kSize>& cpp, C (&c)[kSize]) {
    for (std::size_t i = 0; i < kSize; ++i) (*this)(cpp[i], c[i]);
  }
  template <class Cpp, class C>
  void operator()(const std::vector<Cpp>& cpp, const C*& c, std::size_t& count) {
    count = cpp.size();
    if (count == 0) return;
    C* const twins = allocate<C>(count);
    for (std::size_t i = 0; i < count; ++i) (*this)(cpp[i], twins[i]);
    c = twins;
  }

  /// Zeroed.
  template <class T>
  T* allocate(std::size_t count) {
    void* start = own_.data() + used_;
    std::size_t room = own_.size() - used_;
    if (std::align(alignof(T), count * sizeof(T), start, room) == nullptr) {
      return static_cast<T*>(
          blocks_.emplace_back(Block(::new std::byte[count * sizeof(T)]())).raw());
    }
    used_ = own_.size() - room + count * sizeof(T);
    return static_cast<T*>(std::memset(start, 0, count * sizeof(T)));
  }

 private:
  struct Block : std::unique_ptr<std::byte[]> {
    using unique_ptr::unique_ptr;
    void* raw() const { return get(); }
  };

  std::span<Module> modules_;
  /// Enough for most calls.
  alignas(std::max_align_t) std::array<std::byte, 1024> own_;
  std::size_t used_ = 0;
  std::vector<Block> blocks_;
};

template <class Copy>
inline constexpr bool kMakesC = Is<Copy, ToC>;

/// A null pointer leaves the default.
class FromC {
 public:
  template <class Cpp, class C>
  void operator()(Cpp& cpp, const C& c) {
    if constexpr (Number<C>) {
      cpp = static_cast<Cpp>(c);
    } else if constexpr (std::is_pointer_v<C>) {
      if (c != nullptr) (*this)(cpp, *c);
    } else if constexpr (Growing<C>) {
      const C whole = completed(c);
      pair_members(*this, cpp, whole);
    } else {
      pair_members(*this, cpp, c);
    }
  }
  void operator()(std::string& cpp, const char* const& c) { cpp = c != nullptr ? c : ""; }
  void operator()(std::optional<std::uint32_t>& cpp, const SinterOptional& c) {
    if (c.has_value) cpp = c.value;
  }
  template <class Cpp, class C>
  void operator()(std::optional<Cpp>& cpp, const C* const& c) {
    if (c == nullptr) return;
    // Clang 14 refuses `emplace()` of a nested struct with default members, and GCC 12 takes
    // `Cpp()` to leave it uninitialised.
    Cpp value{};
    (*this)(value, *c);
    cpp = std::move(value);
  }
  template <class Cpp, class C, std::size_t kSize>
  void operator()(std::array<Cpp, kSize>& cpp, const C (&c)[kSize]) {
    for (std::size_t i = 0; i < kSize; ++i) (*this)(cpp[i], c[i]);
  }
  template <class Cpp, class C>
  void operator()(std::vector<Cpp>& cpp, const C* c, std::size_t count) {
    if (c == nullptr && count != 0) problem = "an array is NULL, but its count is not 0";
    for (std::size_t i = 0; c != nullptr && i < count; ++i) {
      Cpp element{};
      (*this)(element, c[i]);
      cpp.push_back(std::move(element));
    }
  }

  /// The struct as this release has it, of one from a program that was built for any release.
  template <Growing C>
  C completed(const C& c) {
    // Far more than any struct will have, so that an unset size is seldom followed.
    constexpr std::size_t kLargest = 4096;
    C whole{};
    if (c.struct_size <= sizeof c.struct_size || c.struct_size > kLargest) {
      problem = "a struct_size is not set";
      return whole;
    }
    const auto* bytes = reinterpret_cast<const unsigned char*>(&c);
    const std::size_t known = std::min(c.struct_size, sizeof whole);
    std::memcpy(&whole, bytes, known);
    if (std::any_of(bytes + known, bytes + c.struct_size,
                    [](unsigned char byte) { return byte != 0; })) {
      problem = "a struct has a member set that only a later release of Sinter knows";
    }
    return whole;
  }

  /// What was wrong with the C structs, if anything.
  const char* problem = nullptr;
};

struct Free {
  void operator()(const void* result) const { sinter_free(result); }
};
template <class T>
using Freed = std::unique_ptr<const T, Free>;

inline Error take_error(const SinterError* error) {
  const Freed<SinterError> owner(error);
  return {static_cast<ErrorKind>(error->kind), error->message};
}

inline Result<void> take_status(const SinterError* error) {
  return error != nullptr ? take_error(error) : Result<void>();
}

template <class Cpp, class C>
Cpp take_result(const C* result) {
  const Freed<C> owner(result);
  Cpp cpp;
  FromC()(cpp, *result);
  return cpp;
}

/// The names that `name_at` gives, up to its first null.
template <class Name>
std::vector<Name> list_names(const char* (*name_at)(std::size_t)) {
  std::vector<Name> names;
  while (const char* name = name_at(names.size())) names.emplace_back(name);
  return names;
}

}  // namespace sinter::detail
