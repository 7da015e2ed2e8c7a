// Errors as values: bad input never makes the library throw, print or abort.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace sinter {

enum class ErrorKind {
  /// The input is malformed, or past a documented limit.
  InvalidInput,
  /// The input may be valid, but uses something that Sinter cannot handle. Use it unchanged.
  Unsupported,
  InvalidOption,
  /// A fault in Sinter, or memory ran out.
  Internal,
};

struct Error {
  ErrorKind kind;
  /// One line that names the cause.
  std::string message;
};

/// A value, or the error that prevented it.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::move(value)) {}
  Result(Error error) : state_(std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() & { return std::get<T>(state_); }
  const T& operator*() const& { return std::get<T>(state_); }
  T operator*() && { return std::get<T>(std::move(state_)); }
  T* operator->() { return &std::get<T>(state_); }
  const T* operator->() const { return &std::get<T>(state_); }
  const Error& error() const { return std::get<Error>(state_); }

 private:
  std::variant<T, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }
  const Error& error() const { return error_.value(); }

 private:
  std::optional<Error> error_;
};

}  // namespace sinter
