// The characters of the text form. Spaces and comments are skipped; ends of lines are not.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sinter::text {

/// `%name#2` or `%7`.
struct Identifier {
  /// The OpName that it stands for; empty for a number.
  std::string name;
  /// Equal for two spellings of one identifier.
  std::string key;
};

/// Its failures give no line: whoever catches them adds `line()`.
class Scanner {
 public:
  explicit Scanner(std::string_view text);

  uint32_t line() const { return line_; }
  /// For a failure that is found only after the last line has been read.
  void blame(uint32_t line) { line_ = line; }
  bool at_end() const { return rest_.empty(); }
  /// A newline at the end of the text.
  char peek() const { return rest_.empty() ? '\n' : rest_[0]; }
  /// The keyword or number that comes next, or nothing.
  std::string_view peek_word() const;
  bool at_number() const;

  bool accept(char punctuation);
  bool accept(std::string_view keyword);
  void expect(char punctuation);
  void expect(std::string_view keyword);
  void expect_line_end() const;
  void skip_blank_lines();

  /// `what` says what was wanted, for the message if there is no word.
  std::string_view word(std::string_view what);
  uint32_t literal();
  std::string string();
  Identifier identifier();

  [[noreturn]] void expected(std::string_view what) const;

 private:
  void advance(size_t count);
  char escaped();

  std::string_view rest_;
  uint32_t line_ = 1;
};

}  // namespace sinter::text
