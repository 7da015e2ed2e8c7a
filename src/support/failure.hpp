// How the library gives up on a module. A Failure never leaves it: the API turns it into an Error.
#pragma once

#include <concepts>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "sinter/result.hpp"

namespace sinter {

class Failure : public std::exception {
 public:
  Failure(ErrorKind kind, std::string message) : error_{kind, std::move(message)} {}
  const Error& error() const { return error_; }
  const char* what() const noexcept override { return error_.message.c_str(); }

 private:
  Error error_;
};

namespace detail {
inline void append(std::string& text, std::string_view part) { text += part; }
void append(std::string& text, std::integral auto number) { text += std::to_string(number); }
}  // namespace detail

/// Throws a Failure whose message joins `parts`: text or integers, by value to keep callers small.
template <class... Parts>  // NOLINTNEXTLINE(performance-*)
[[noreturn, gnu::cold, gnu::noinline]] void fail(ErrorKind kind, Parts... parts) {
  std::string message;
  (detail::append(message, parts), ...);
  throw Failure(kind, std::move(message));
}

template <class... Parts>
[[noreturn]] void invalid(Parts... parts) {
  fail(ErrorKind::InvalidInput, parts...);  // NOLINT(performance-*)
}

template <class... Parts>
[[noreturn]] void unsupported(Parts... parts) {
  fail(ErrorKind::Unsupported, parts...);  // NOLINT(performance-*)
}

/// Makes text from a module fit for a one-line message.
inline std::string printable(std::string_view text) {
  std::string result(text.substr(0, 80));
  for (char& c : result) {
    if (c < ' ' || c > '~') c = '?';
  }
  return result;
}

}  // namespace sinter
