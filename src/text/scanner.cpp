#include "text/scanner.hpp"

#include <algorithm>

#include "support/failure.hpp"
#include "text/numbers.hpp"
#include "text/syntax.hpp"

namespace sinter::text {

Scanner::Scanner(std::string_view text) : rest_(text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    invalid("the text is UTF-16; save it as UTF-8");
  }
  advance(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

void Scanner::advance(size_t count) {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r", count), rest_.size()));
  if (rest_.starts_with("//")) rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
}

std::string_view Scanner::peek_word() const {
  const auto is_word_char = [](char c) { return is_name_char(c) || c == '-' || c == '+'; };
  return {rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), is_word_char)};
}

bool Scanner::at_number() const { return is_digit(peek()) || peek() == '-'; }

bool Scanner::accept(char punctuation) {
  if (at_end() || peek() != punctuation) return false;
  if (punctuation == '\n') ++line_;
  advance(1);
  return true;
}

bool Scanner::accept(std::string_view keyword) {
  if (peek_word() != keyword) return false;
  advance(keyword.size());
  return true;
}

void Scanner::expect(char punctuation) {
  if (!accept(punctuation)) expected(std::string{'\'', punctuation, '\''});
}

void Scanner::expect(std::string_view keyword) {
  if (!accept(keyword)) expected('\'' + std::string(keyword) + '\'');
}

void Scanner::expect_line_end() const {
  if (peek() != '\n') expected("the end of the line");
}

void Scanner::skip_blank_lines() {
  while (accept('\n')) continue;
}

std::string_view Scanner::word(std::string_view what) {
  const std::string_view found = peek_word();
  if (found.empty()) expected(what);
  advance(found.size());
  return found;
}

uint32_t Scanner::literal() {
  const std::optional<uint64_t> value = parse_unsigned(peek_word());
  if (!value || *value > UINT32_MAX) expected("a 32-bit literal");
  advance(peek_word().size());
  return static_cast<uint32_t>(*value);
}

std::string Scanner::string() {
  if (peek() != '"') expected("a string");
  rest_.remove_prefix(1);
  std::string text;
  while (peek() != '"') {
    char c = peek();
    if (c == '\n') invalid("a string does not end on its line");
    rest_.remove_prefix(1);
    if (c == '\\') c = escaped();
    if (c == '\0') invalid("a string holds a zero byte");
    text += c;
  }
  advance(1);
  return text;
}

char Scanner::escaped() {
  const char c = peek();
  if (c == '"' || c == '\\' || c == 'n') {
    rest_.remove_prefix(1);
    return c == 'n' ? '\n' : c;
  }
  const std::optional<uint64_t> byte = parse_unsigned('0' + std::string(rest_.substr(0, 3)));
  if (c != 'x' || rest_.size() < 3 || !byte) invalid("a string has an unknown escape");
  rest_.remove_prefix(3);
  return static_cast<char>(*byte);
}

Identifier Scanner::identifier() {
  expect('%');
  if (is_digit(peek())) return {"", std::to_string(literal())};
  if (peek() != '"' && !is_bare(peek_word())) expected("a name");
  std::string name = peek() == '"' ? string() : std::string(word("a name"));
  if (name.empty()) invalid("an empty name is written @Name(\"\")");
  std::string key = is_bare(name) ? name : '"' + name + '"';
  if (accept('#')) key.append("#").append(std::to_string(literal()));
  return {std::move(name), std::move(key)};
}

void Scanner::expected(std::string_view what) const {
  if (at_end()) invalid("expected ", what, ", but the text ends");
  if (peek() == '\n') invalid("expected ", what, ", but the line ends");
  const std::string_view found = rest_.substr(0, std::max<size_t>(peek_word().size(), 1));
  invalid("expected ", what, ", but found '", printable(found), "'");
}

}  // namespace sinter::text
