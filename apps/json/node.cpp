#include "json/node.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>

namespace sinter::json {
namespace {

using Json = nlohmann::ordered_json;

/// Users' files are five deep. Far deeper values would overflow the stack as they are copied.
constexpr int kMaxDepth = 16;
/// The library searches an object's keys one by one.
constexpr std::size_t kMaxKeys = 256;

/// Of a key that is given twice, the library would silently take the last.
Json parse(std::string_view text) {
  std::vector<std::set<std::string>> keys;
  const auto check = [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth > kMaxDepth) throw std::invalid_argument("the file nests too deeply");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event != Json::parse_event_t::key) return true;
    const auto& key = value.get_ref<const std::string&>();
    if (!keys.back().insert(key).second) throw std::invalid_argument(key + ": is given twice");
    if (keys.back().size() > kMaxKeys) throw std::invalid_argument("an object has too many keys");
    return true;
  };
  return Json::parse(text, check, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

}  // namespace

void JsonNode::reject(const std::string& problem) const {
  throw std::invalid_argument((path_.empty() ? "the file " : path_ + ": ") + problem);
}

bool JsonNode::is_null() const { return value_->is_null(); }
bool JsonNode::is_number() const { return value_->is_number(); }
bool JsonNode::is_array() const { return value_->is_array(); }
bool JsonNode::is_object() const { return value_->is_object(); }

std::string JsonNode::path_to(const std::string& key) const {
  return path_.empty() ? key : path_ + "." + key;
}

void JsonNode::allow_keys(const std::vector<std::string_view>& keys) const {
  if (!is_object()) reject("must be an object");
  for (const auto& item : value_->items()) {
    if (std::ranges::count(keys, item.key()) != 0) continue;
    std::string known;
    for (const std::string_view key : keys) known.append(known.empty() ? "" : ", ").append(key);
    JsonNode(item.value(), path_to(item.key()))
        .reject("is an unknown key; here there are " + known);
  }
}

std::optional<JsonNode> JsonNode::find(const std::string& key) const {
  if (!is_object()) reject("must be an object");
  if (!value_->contains(key)) return std::nullopt;
  return JsonNode((*value_)[key], path_to(key));
}

JsonNode JsonNode::operator[](const std::string& key) const {
  std::optional<JsonNode> node = find(key);
  if (!node) JsonNode(*value_, path_to(key)).reject("is missing");
  return *std::move(node);
}

std::vector<JsonNode> JsonNode::elements() const {
  if (!is_array()) reject("must be an array");
  std::vector<JsonNode> nodes;
  for (const Json& element : *value_) {
    nodes.emplace_back(element, path_ + "[" + std::to_string(nodes.size()) + "]");
  }
  return nodes;
}

bool JsonNode::boolean() const {
  if (value_->is_boolean()) return value_->get<bool>();
  if (!value_->is_number_unsigned() || value_->get<std::uint64_t>() > 1)
    reject("must be true or false");
  return value_->get<std::uint64_t>() == 1;
}

std::uint32_t JsonNode::number() const {
  // As in JSON Schema, 3.0 is a whole number too.
  const double number = is_number() ? value_->get<double>() : -1;
  if (number < 0 || number > UINT32_MAX || std::trunc(number) != number) {
    reject("must be a whole number that fits 32 bits");
  }
  return static_cast<std::uint32_t>(number);
}

float JsonNode::real() const {
  if (!is_number() || std::abs(value_->get<double>()) > std::numeric_limits<float>::max()) {
    reject("must be a number that fits a float");
  }
  return value_->get<float>();
}

std::string JsonNode::text() const {
  if (!value_->is_string()) reject("must be a string");
  return value_->get<std::string>();
}

std::string describe_syntax_error(std::string_view message) {
  // What it last read may be the whole file.
  message = message.substr(0, message.find("; last read"));
  return "not JSON in UTF-8: " + std::string(message.substr(message.find("] ") + 2));
}

Result<void> read_json(std::string_view text, const std::function<void(const JsonNode&)>& read) {
  try {
    read({parse(text), ""});
    return {};
  } catch (const Json::exception& error) {
    return Error{ErrorKind::InvalidOption, describe_syntax_error(error.what())};
  } catch (const std::invalid_argument& error) {
    return Error{ErrorKind::InvalidOption, error.what()};
  }
}

std::string bare_enumerant(std::string_view name, std::string_view prefix) {
  std::string upper(name);
  for (char& c : upper) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  std::string_view bare = upper;
  if (bare.starts_with(prefix)) bare.remove_prefix(prefix.size());
  for (const std::string_view suffix : {"_EXT", "_KHR", "_BIT"}) {
    if (bare.ends_with(suffix)) bare.remove_suffix(suffix.size());
  }
  return std::string(bare);
}

}  // namespace sinter::json
