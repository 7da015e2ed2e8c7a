// Makes the schema from the keys that the reader has. `./dev bless` writes it.
#include <gtest/gtest.h>

#include <cctype>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "json/fields.hpp"
#include "tests/support/files.hpp"

namespace sinter::test {
namespace {

using Json = nlohmann::ordered_json;
using json::Key;
using json::Member;
using From = state::Value::From;

/// A schema's patterns have no flag for this.
std::string in_any_case(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    const auto upper = static_cast<char>(std::toupper(c));
    const auto lower = static_cast<char>(std::tolower(c));
    pattern += upper == lower ? std::string(1, c) : std::string{'[', upper, lower, ']'};
  }
  return pattern;
}

Json array_of(const Json& items) { return {{"type", "array"}, {"items", items}}; }

class Writer final : public json::Fields {
 public:
  static Json schema_of(Json& shared, const Describe& describe) {
    Writer writer(shared);
    describe(writer);
    return writer.schema_;
  }

  void flag(Key key, bool& /*value*/) override { add(key, boolean()); }
  void flags(Key key, std::vector<bool>& /*values*/) override { add(key, array_of(boolean())); }
  void number(Key key, const Member<std::uint32_t>& /*member*/) override { add(key, whole()); }
  void numbers(Key key, std::vector<std::uint32_t>& /*values*/) override {
    add(key, array_of(whole()));
  }
  void text(Key key, std::string& /*value*/) override { add(key, {{"type", "string"}}); }

  void enumerant(Key key, const json::Enumeration& names,
                 const Member<std::uint32_t>& /*member*/) override {
    Json usual = Json::array();
    std::string choices;
    for (const auto& [name, value] : names.enumerants) {
      if (&names == &json::enumerations().value_sources && value != source_) continue;
      usual.push_back(name);
      choices += (choices.empty() ? "" : "|") + in_any_case(name);
    }
    if (names.prefix.empty()) return add(key, spellings(usual, choices));
    Json schema = spellings(usual, "(" + in_any_case(names.prefix) + ")?(" + choices + ")(" +
                                       in_any_case("_BIT|_EXT|_KHR") + ")?");
    schema["anyOf"].push_back(whole());
    add(key, define(std::string(names.type), schema));
  }

  void enumerants(Key key, const json::Enumeration& names,
                  std::vector<std::uint32_t>& /*values*/) override {
    std::uint32_t value = 0;
    add(key, array_of(form_of(key, [&](Fields& fields) { fields.enumerant(key, names, value); })));
  }

  void channels(Key key, std::uint32_t& /*mask*/) override {
    const std::string word =
        "(" + in_any_case("VK_COLOR_COMPONENT_") + ")?[RGBArgba](" + in_any_case("_BIT") + ")?";
    const Json letters =
        spellings({"RGBA", "RGB", "A", ""}, "0|" + in_any_case("NONE") + "|(" + word + "|[| ])*");
    const Json number = {{"type", "integer"}, {"minimum", 0}, {"maximum", 15}};
    add(key, define("VkColorComponentFlags", {{"anyOf", {letters, array_of(letters), number}}}));
  }

  void stages(Key key, std::uint32_t& /*flags*/) override {
    ADD_FAILURE() << "the schema has no form for " << key.name;
  }

  void literals(Key key, std::uint32_t count, std::vector<float>& /*values*/) override {
    add(key, floats_schema(count));
  }

  void floats(Key key, std::uint32_t count, const Member<state::Value>& /*member*/) override {
    const Json forms = with_sources(floats_schema(count), [&](Fields& fields, From from) {
      state::Value value{.from = from};
      json::describe(fields, value, count);
    });
    add(key, define("floats" + std::to_string(count), forms));
  }

  void integer(Key key, const DescribeFixed& fixed,
               const Member<state::Integer>& /*member*/) override {
    std::uint32_t value = 0;
    const Json plain = form_of(key, [&](Fields& fields) { fixed(fields, key, value); });
    const Json forms = with_sources(plain, [&](Fields& fields, From from) {
      state::Integer integer{.from = from};
      json::describe(fields, integer, fixed);
    });
    const std::string type = plain.at("$ref");
    add(key, define(type.substr(type.rfind('/') + 1) + "OrItsPlace", forms));
  }

  void swizzle(Key key, state::Swizzle& swizzle) override {
    const Json mapping =
        schema_of(shared_, [&](Fields& fields) { json::describe_components(fields, swizzle); });
    const Json letters = spellings({"BGRA", "000R", "RRR1", "RRRG"}, "[RGBArgba01]{4}");
    add(key, define("VkComponentMapping", {{"anyOf", {letters, mapping}}}));
  }

  void unused(Key key) override { add(key, Json::object()); }
  void null(Key key) override { add(key, {{"type", "null"}}); }

  void object(Key key, bool /*is_there*/, const Describe& describe) override {
    add(key, schema_of(shared_, describe));
  }

  void objects(Key key, std::size_t most, const std::vector<bool>& /*are_there*/,
               const DescribeElement& describe) override {
    Json list = array_of(schema_of(shared_, [&](Fields& fields) { describe(fields, 0); }));
    if (key.has_gaps) list["items"]["type"] = Json::array({"object", "null"});
    list["maxItems"] = most;
    add(key, list);
  }

 private:
  explicit Writer(Json& shared) : shared_(shared) {}

  /// Of the one key that `describe` tells of.
  Json form_of(Key key, const Describe& describe) {
    Json form = schema_of(shared_, describe)["properties"][key.name];
    form.erase("description");
    return form;
  }

  Json with_sources(const Json& plain, const std::function<void(Fields&, From)>& describe) {
    Json forms = Json::array({plain});
    for (const auto& source : json::enumerations().value_sources.enumerants) {
      Writer writer(shared_);
      writer.source_ = source.value;
      describe(writer, From{source.value});
      forms.push_back(writer.schema_);
    }
    return {{"anyOf", forms}};
  }

  /// Editors offer the usual ones.
  static Json spellings(const Json& usual, const std::string& pattern) {
    return {
        {"anyOf", {{{"enum", usual}}, {{"type", "string"}, {"pattern", "^(" + pattern + ")$"}}}}};
  }

  static Json floats_schema(std::uint32_t count) {
    Json schema = {{"type", "number"}};
    if (count == 1) return schema;
    schema = array_of(schema);
    schema["minItems"] = schema["maxItems"] = 4;
    if (count == 4) return schema;
    schema = array_of(schema);
    schema["maxItems"] = count / 4;
    return schema;
  }

  Json boolean() { return define("VkBool32", {{"enum", {true, false, 1, 0}}}); }
  Json whole() {
    return define("uint32", {{"type", "integer"}, {"minimum", 0}, {"maximum", UINT32_MAX}});
  }

  Json define(const std::string& name, const Json& schema) {
    shared_[name] = schema;
    return {{"$ref", "#/$defs/" + name}};
  }

  void add(Key key, const Json& schema) {
    schema_["properties"][key.name] = {{"description", key.help}};
    schema_["properties"][key.name].update(schema);
    if (key.is_required) schema_["required"].push_back(key.name);
    if (key.pointer) {
      const Json list = {{"$ref", std::string("#/properties/") + key.name}};
      add({key.pointer, key.help}, {{"anyOf", {list, {{"type", "null"}}}}});
    }
    if (key.count) add({key.count, "As in Vulkan; it must be the length of the list"}, whole());
  }

  Json& shared_;
  Json schema_ = {{"type", "object"}, {"additionalProperties", false}};
  std::uint32_t source_ = 0;
};

TEST(Schema, HasTheKeysOfTheReader) {
  Json shared;
  PipelineState state;
  Json schema = {{"$schema", "https://json-schema.org/draft/2020-12/schema"},
                 {"title", "Fixed-function state for sinter --state"}};
  schema.update(
      Writer::schema_of(shared, [&](json::Fields& fields) { json::describe(fields, state); }));
  schema["$defs"] = shared;
  const std::string text = schema.dump(2) + "\n";
  const std::string path = SINTER_SOURCE_DIR "/schema/state.schema.json";
  if (std::getenv("SINTER_BLESS") != nullptr) write_file(path, text);
  EXPECT_TRUE(read_file(path) == text) << "run ./dev bless";
}

}  // namespace
}  // namespace sinter::test
