// Reads the JSON files that users write. The JSON library is slow to compile, so readers see it
// only through this.
#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sinter/result.hpp"

namespace sinter::json {

/// A value, and the way to it from the top of the file. Asking for the wrong type rejects it.
class JsonNode {
 public:
  JsonNode(const nlohmann::ordered_json& value, std::string path)
      : value_(&value), path_(std::move(path)) {}

  /// Ends `read_json` with an error that names this value.
  [[noreturn]] void reject(const std::string& problem) const;

  bool is_null() const;
  bool is_number() const;
  bool is_array() const;
  bool is_object() const;

  void allow_keys(const std::vector<std::string_view>& keys) const;
  std::optional<JsonNode> find(const std::string& key) const;
  JsonNode operator[](const std::string& key) const;
  std::vector<JsonNode> elements() const;

  /// Also 0 or 1, as a VkBool32.
  bool boolean() const;
  std::uint32_t number() const;
  float real() const;
  std::string text() const;

 private:
  std::string path_to(const std::string& key) const;

  const nlohmann::ordered_json* value_;
  std::string path_;
};

/// Of the message of one of the JSON library's exceptions.
std::string describe_syntax_error(std::string_view message);

/// Parses `text`, which may have comments, and gives it to `read`.
Result<void> read_json(std::string_view text, const std::function<void(const JsonNode&)>& read);

/// FRAGMENT, for each of fragment, FRAGMENT_BIT and `prefix` + FRAGMENT_BIT_EXT.
std::string bare_enumerant(std::string_view name, std::string_view prefix);

}  // namespace sinter::json
