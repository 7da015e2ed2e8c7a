#include "json/files.hpp"

#include <algorithm>

#include "common/split.hpp"
#include "json/fields.hpp"
#include "json/node.hpp"

namespace sinter::json {
namespace {

/// Longer lists of choices are cut down to those that start as the user's word does.
constexpr std::size_t kListedChoices = 20;

std::string choices_for(const Enumeration& names, const std::string& given) {
  const auto shared = [&](const Enumeration::Enumerant& each) {
    return std::ranges::mismatch(each.name, given).in1 - each.name.begin();
  };
  const bool is_long = names.enumerants.size() > kListedChoices;
  const auto least = is_long ? shared(std::ranges::max(names.enumerants, {}, shared)) : 0;
  if (is_long && least < 2) return {};
  std::string text;
  for (const Enumeration::Enumerant& each : names.enumerants) {
    if (shared(each) >= least) text += (text.empty() ? "; try " : ", ") + each.name;
  }
  return text;
}

std::uint32_t read_enumerant(const JsonNode& node, const Enumeration& names) {
  if (node.is_number() && !names.prefix.empty()) return node.number();
  const std::string given = bare_enumerant(node.text(), names.prefix);
  for (const Enumeration::Enumerant& each : names.enumerants) {
    if (bare_enumerant(each.name, "") == given) return each.value;
  }
  node.reject('"' + node.text() + "\" is not a " + std::string(names.type) + " that Sinter knows" +
              choices_for(names, given));
}

/// "RGB", 7, ["R", "G", "B"], or Vulkan's bits with or without a bar between them.
std::uint32_t read_channels(const JsonNode& node) {
  if (node.is_number()) return node.number();
  std::uint32_t mask = 0;
  if (node.is_array()) {
    for (const JsonNode& element : node.elements()) mask |= read_channels(element);
    return mask;
  }
  const std::string text = node.text();
  for (const std::string& part : split_words(text, "| ")) {
    const std::string word = bare_enumerant(part, "VK_COLOR_COMPONENT_");
    for (const char letter : word == "0" || word == "NONE" ? "" : word) {
      const std::size_t channel = std::string_view("RGBA").find(letter);
      if (channel == std::string_view::npos)
        node.reject('"' + text + "\" is not made of R, G, B and A");
      mask |= 1U << channel;
    }
  }
  return mask;
}

state::Swizzle read_swizzle_letters(const JsonNode& node) {
  // By VkComponentSwizzle, from ZERO on.
  constexpr std::string_view kLetters = "01RGBA";
  const std::string letters = bare_enumerant(node.text(), "");
  state::Swizzle swizzle{};
  if (letters.size() != swizzle.size() || letters.find_first_not_of(kLetters) != letters.npos)
    node.reject('"' + node.text() + "\" is not four of R, G, B, A, 0 and 1");
  for (std::size_t i = 0; i < swizzle.size(); ++i)
    swizzle[i] = static_cast<std::uint32_t>(kLetters.find(letters[i])) + 1;
  return swizzle;
}

std::uint32_t stage_flag(const JsonNode& node, const std::string& word) {
  constexpr std::string_view kPrefix = "VK_SHADER_STAGE_";
  const std::string name = bare_enumerant(word, kPrefix);
  if (name == "ALL_GRAPHICS") return 0x1F;
  if (name == "ALL") return 0x7FFFFFFF;
  for (const detail::StageNames& stage : detail::kStages) {
    if (bare_enumerant(stage.flag_name, kPrefix) == name) return stage.flag;
  }
  node.reject("names no stage: " + word);
}

/// 17, "VERTEX | FRAGMENT" or ["VERTEX", "FRAGMENT"].
std::uint32_t read_stage_flags(const JsonNode& node) {
  if (node.is_number()) return node.number();
  std::uint32_t flags = 0;
  if (node.is_array()) {
    for (const JsonNode& element : node.elements()) flags |= read_stage_flags(element);
    return flags;
  }
  const std::vector<std::string> words = split_words(node.text(), "|, ");
  if (words.empty()) node.reject("names no stage");
  for (const std::string& word : words) flags |= stage_flag(node, word);
  return flags;
}

std::vector<float> read_literals(const JsonNode& node, std::uint32_t count) {
  if (count == 1) return {node.real()};
  std::vector<float> values;
  const std::vector<JsonNode> rows = count == 4 ? std::vector{node} : node.elements();
  if (4 * rows.size() > count) node.reject("has more than " + std::to_string(count / 4) + " rows");
  for (const JsonNode& row : rows) {
    const std::vector<JsonNode> numbers = row.elements();
    if (numbers.size() != 4) row.reject("must have four numbers");
    for (const JsonNode& number : numbers) values.push_back(number.real());
  }
  return values;
}

class Reader final : public Fields {
 public:
  /// An unknown key is reported before a missing one, which it may be a misspelling of.
  static void read(const JsonNode& node, const Describe& describe) {
    Reader reader(node);
    describe(reader);
    node.allow_keys(reader.known_);
    for (const std::string& key : reader.required_) node[key];
  }

  void flag(Key key, bool& value) override {
    if (const auto node = find(key)) value = node->boolean();
  }
  void flags(Key key, std::vector<bool>& values) override {
    for (const JsonNode& element : elements(key)) values.push_back(element.boolean());
  }
  void number(Key key, const Member<std::uint32_t>& member) override {
    if (const auto node = find(key)) member.set(node->number());
  }
  void numbers(Key key, std::vector<std::uint32_t>& values) override {
    for (const JsonNode& element : elements(key)) values.push_back(element.number());
  }
  void text(Key key, std::string& value) override {
    if (const auto node = find(key)) value = node->text();
  }
  void enumerant(Key key, const Enumeration& names, const Member<std::uint32_t>& member) override {
    if (const auto node = find(key)) member.set(read_enumerant(*node, names));
  }
  void enumerants(Key key, const Enumeration& names, std::vector<std::uint32_t>& values) override {
    for (const JsonNode& element : elements(key)) values.push_back(read_enumerant(element, names));
  }
  void channels(Key key, std::uint32_t& mask) override {
    if (const auto node = find(key)) mask = read_channels(*node);
  }
  void stages(Key key, std::uint32_t& flags) override {
    if (const auto node = find(key)) flags = read_stage_flags(*node);
  }
  void literals(Key key, std::uint32_t count, std::vector<float>& values) override {
    if (const auto node = find(key)) values = read_literals(*node, count);
  }
  void floats(Key key, std::uint32_t count, const Member<state::Value>& member) override {
    const auto node = find(key);
    if (!node) return;
    state::Value value;
    if (node->is_object()) {
      // The other keys depend on this one.
      (*node)["from"];
      read(*node, [&](Fields& fields) { describe(fields, value, count); });
    } else if (count == 1 && !node->is_number()) {
      node->reject(std::string("must be a number, or an object that says where one is (") +
                   key.help + ")");
    } else {
      value.values = read_literals(*node, count);
    }
    member.set(value);
  }
  void integer(Key key, const DescribeFixed& fixed, const Member<state::Integer>& member) override {
    const auto node = find(key);
    if (!node) return;
    state::Integer integer;
    if (node->is_object()) {
      (*node)["from"];
      read(*node, [&](Fields& fields) { describe(fields, integer, fixed); });
    } else {
      Reader again(node_);
      fixed(again, key, integer.value);
    }
    member.set(integer);
  }
  void swizzle(Key key, state::Swizzle& swizzle) override {
    const auto node = find(key);
    if (!node) return;
    if (node->is_object()) {
      read(*node, [&](Fields& fields) { describe_components(fields, swizzle); });
    } else {
      swizzle = read_swizzle_letters(*node);
    }
  }
  void unused(Key key) override { find(key); }
  void null(Key key) override {
    const auto node = find(key);
    if (node && !node->is_null()) node->reject(std::string("must be null (") + key.help + ")");
  }
  void object(Key key, bool /*is_there*/, const Describe& describe) override {
    if (const auto node = find(key)) read(*node, describe);
  }
  void objects(Key key, std::size_t most, const std::vector<bool>& /*are_there*/,
               const DescribeElement& describe) override {
    const std::vector<JsonNode> all = elements(key);
    if (all.size() > most) find(key)->reject("has more than " + std::to_string(most) + " elements");
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!all[i].is_null() || !key.has_gaps)
        read(all[i], [&](Fields& fields) { describe(fields, i); });
    }
  }

 private:
  explicit Reader(const JsonNode& node) : node_(node) {}

  std::optional<JsonNode> find(Key key) {
    known_.emplace_back(key.name);
    if (key.is_required) required_.emplace_back(key.name);
    std::optional<JsonNode> node = node_.find(key.name);
    if (!key.pointer) return node;
    known_.emplace_back(key.pointer);
    const std::optional<JsonNode> pointer = node_.find(key.pointer);
    if (!pointer || pointer->is_null()) return node;
    if (node)
      pointer->reject(std::string("is another name for ") + key.name + ", which is given too");
    return pointer;
  }
  std::vector<JsonNode> elements(Key key) {
    const auto node = find(key);
    std::vector<JsonNode> all = node ? node->elements() : std::vector<JsonNode>();
    const auto count = key.count ? find({key.count, ""}) : std::nullopt;
    if (count && count->number() != all.size()) {
      count->reject("must be " + std::to_string(all.size()) + ", the length of " + key.name);
    }
    return all;
  }

  const JsonNode& node_;
  std::vector<std::string_view> known_;
  std::vector<std::string> required_;
};

template <class T>
Result<T> parse_as(std::string_view text) {
  T value;
  const Result<void> read = read_json(text, [&](const JsonNode& root) {
    Reader::read(root, [&](Fields& fields) { describe(fields, value); });
  });
  if (!read) return read.error();
  return value;
}

}  // namespace

Result<PipelineState> parse_state(std::string_view text) {
  Result<PipelineState> state = parse_as<PipelineState>(text);
  // With no stage, this checks whatever does not depend on one.
  const Result<LoweredState> checked = state ? lower({}, *state) : state.error();
  return checked ? state : checked.error();
}

Result<PipelineLayout> parse_layout(std::string_view text) {
  return parse_as<PipelineLayout>(text);
}

}  // namespace sinter::json
