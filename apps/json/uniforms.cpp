// A shader may have thousands of uniforms, and numbers of 64 bits, so the file is read as a stream
// of events rather than as JsonNodes.

#include "json/uniforms.hpp"

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>

#include "json/node.hpp"

namespace sinter::json {
namespace {

class UniformReader final : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool null() override { return begin_value(); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(std::int64_t{value}); }
  bool number_unsigned(number_unsigned_t value) override { return add(std::uint64_t{value}); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool string(string_t& /*value*/) override {
    return begin_value() &&
           (name_ == "$schema" || reject("must be a number, true, false, a list or an object"));
  }

  bool start_object(std::size_t /*size*/) override { return open(false); }
  bool key(string_t& key) override {
    Level& object = levels_.back();
    name_ = levels_.size() == 1 ? key : object.name + '.' + key;
    if (key.empty() || name_.size() > kMaxName) return reject("a name is empty or too long");
    return object.keys.insert(key).second || reject("is given twice");
  }
  bool end_object() override {
    levels_.pop_back();
    return true;
  }

  bool start_array(std::size_t /*size*/) override { return open(true); }
  /// A list of numbers alone is one value, whose length can then be checked.
  bool end_array() override {
    Level& list = levels_.back();
    if (list.length != 0 && list.numbers.size() == list.length) {
      UniformValue& whole = values.emplace_back(UniformValue{.name = list.name});
      for (const auto& [index, number] : list.numbers) whole.numbers.push_back(number);
    } else {
      for (const auto& [index, number] : list.numbers)
        values.push_back({.name = element_of(list, index), .numbers = {number}});
    }
    return end_object();
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    problem = describe_syntax_error(error.what());
    return false;
  }

  std::vector<UniformValue> values;
  std::string problem;

 private:
  static constexpr std::size_t kMaxName = 1024;

  struct Level {
    std::string name;
    bool is_list = false;
    std::set<std::string> keys;
    std::size_t length = 0;
    std::vector<std::pair<std::size_t, UniformValue::Number>> numbers;
  };

  static std::string element_of(const Level& list, std::size_t index) {
    return list.name + '[' + std::to_string(index) + ']';
  }

  bool reject(const std::string& why) {
    problem = name_.empty() ? why : name_.substr(0, 80) + ": " + why;
    return false;
  }

  bool begin_value() {
    if (levels_.empty()) return reject("the file must be an object of names and values");
    if (levels_.back().is_list) name_ = element_of(levels_.back(), levels_.back().length++);
    return name_.size() <= kMaxName || reject("nests too deeply");
  }

  bool open(bool is_list) {
    if ((is_list || !levels_.empty()) && !begin_value()) return false;
    levels_.push_back({name_, is_list});
    return true;
  }

  bool add(const UniformValue::Number& number) {
    if (!begin_value()) return false;
    Level& level = levels_.back();
    if (level.is_list) {
      level.numbers.emplace_back(level.length - 1, number);
    } else {
      values.push_back({.name = name_, .numbers = {number}});
    }
    return true;
  }

  std::vector<Level> levels_;
  /// Of the value at hand.
  std::string name_;
};

}  // namespace

Result<std::vector<UniformValue>> parse_uniforms(std::string_view text) {
  UniformReader reader;
  if (nlohmann::json::sax_parse(text, &reader, nlohmann::json::input_format_t::json,
                                /*strict=*/true, /*ignore_comments=*/true)) {
    return std::move(reader.values);
  }
  return Error{ErrorKind::InvalidOption, reader.problem};
}

}  // namespace sinter::json
