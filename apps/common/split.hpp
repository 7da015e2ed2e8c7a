#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sinter {

/// The words between any of the `separators`. None is empty.
inline std::vector<std::string> split_words(std::string_view text,
                                            std::string_view separators = " \t\r\n") {
  std::vector<std::string> words;
  for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, at);
    words.emplace_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return words;
}

}  // namespace sinter
