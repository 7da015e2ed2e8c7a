#include "cli/link_json.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "cli/fates.hpp"

namespace sinter::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::pair<std::string_view, std::uint32_t>, 10> kStageFlags = {{
    {"VERTEX", 0x1},
    {"TESSELLATION_CONTROL", 0x2},
    {"TESSELLATION_EVALUATION", 0x4},
    {"GEOMETRY", 0x8},
    {"FRAGMENT", 0x10},
    {"COMPUTE", 0x20},
    {"TASK", 0x40},
    {"MESH", 0x80},
    {"ALL_GRAPHICS", 0x1F},
    {"ALL", 0x7FFFFFFF},
}};

/// A value, and the way to it from the top of the file.
struct Node {
  const Json& value;
  std::string path;

  [[noreturn]] void reject(const std::string& problem) const {
    throw std::invalid_argument((path.empty() ? "the layout" : path) + " " + problem);
  }

  void allow_keys(std::initializer_list<std::string_view> keys) const {
    if (!value.is_object()) reject("must be an object");
    for (const auto& item : value.items()) {
      if (std::ranges::count(keys, item.key()) == 0) reject("has the unknown key " + item.key());
    }
  }

  Node operator[](const std::string& key) const {
    if (!value.contains(key)) reject("lacks " + key);
    return {value[key], path.empty() ? key : path + "." + key};
  }

  std::vector<Node> elements() const {
    if (!value.is_array()) reject("must be an array");
    std::vector<Node> nodes;
    for (const Json& element : value) {
      nodes.push_back({element, path + "[" + std::to_string(nodes.size()) + "]"});
    }
    return nodes;
  }

  std::uint32_t number() const {
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() > UINT32_MAX) {
      reject("must be a whole number that fits 32 bits");
    }
    return value.get<std::uint32_t>();
  }

  /// FRAGMENT, fragment and VK_SHADER_STAGE_FRAGMENT_BIT are all the same.
  std::uint32_t stage() const {
    if (!value.is_string()) reject("must be the name of a stage");
    std::string upper = value.get<std::string>();
    for (char& c : upper) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    std::string_view name = upper;
    constexpr std::string_view kPrefix = "VK_SHADER_STAGE_";
    if (name.starts_with(kPrefix)) name.remove_prefix(kPrefix.size());
    for (const std::string_view suffix : {"_EXT", "_BIT"}) {
      if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    }
    for (const auto& [spelling, flags] : kStageFlags) {
      if (spelling == name) return flags;
    }
    reject("names no stage: " + value.get<std::string>());
  }

  std::uint32_t stage_flags() const {
    if (value.is_number()) return number();
    if (!value.is_array()) return stage();
    std::uint32_t flags = 0;
    for (const Node& element : elements()) flags |= element.stage();
    return flags;
  }
};

PipelineLayout read_layout(const Node& root) {
  root.allow_keys({"bindings", "pushConstantRanges"});
  const auto list = [&](const std::string& key) {
    return root.value.contains(key) ? root[key].elements() : std::vector<Node>();
  };
  PipelineLayout layout;
  for (const Node& node : list("bindings")) {
    node.allow_keys({"set", "binding", "stageFlags"});
    layout.bindings.push_back(
        {node["set"].number(), node["binding"].number(), node["stageFlags"].stage_flags()});
  }
  for (const Node& node : list("pushConstantRanges")) {
    node.allow_keys({"stageFlags", "offset", "size"});
    layout.push_constant_ranges.push_back(
        {node["stageFlags"].stage_flags(), node["offset"].number(), node["size"].number()});
  }
  return layout;
}

Json to_json(const std::optional<Varying::Slot>& slot) {
  return slot ? Json{{"location", slot->location}, {"component", slot->component}} : Json();
}

}  // namespace

Result<PipelineLayout> parse_layout(std::string_view text) {
  // A layout is four deep. Far deeper values would overflow the stack as they are copied.
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 16) throw std::invalid_argument("the layout nests too deeply");
    return true;
  };
  try {
    return read_layout({Json::parse(text, limit_depth), ""});
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    return Error{ErrorKind::InvalidOption, std::string(message.substr(message.find("] ") + 2))};
  } catch (const std::invalid_argument& error) {
    return Error{ErrorKind::InvalidOption, error.what()};
  }
}

std::string to_json(std::span<const LinkedInterface> interfaces) {
  Json list = Json::array();
  for (const LinkedInterface& interface : interfaces) {
    Json varyings = Json::array();
    for (const Varying& varying : interface.varyings) {
      varyings.push_back({{"name", varying.name},
                          {"from", to_json(varying.from)},
                          {"components", varying.components},
                          {"fate", fate_name(varying.fate)},
                          {"to", to_json(varying.to)},
                          {"madeFlat", varying.made_flat},
                          {"reason", varying.reason}});
    }
    list.push_back({{"producer", stage_name(interface.producer)},
                    {"consumer", stage_name(interface.consumer)},
                    {"locationsBefore", interface.locations_before},
                    {"locationsAfter", interface.locations_after},
                    {"varyings", std::move(varyings)}});
  }
  // A name in a shader need not be UTF-8.
  return Json{{"interfaces", std::move(list)}}.dump(2, ' ', false, Json::error_handler_t::replace) +
         "\n";
}

}  // namespace sinter::cli
