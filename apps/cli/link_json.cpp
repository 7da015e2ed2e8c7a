#include "cli/link_json.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "cli/fates.hpp"
#include "cli/json.hpp"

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

std::uint32_t read_stage(const JsonNode& node) {
  const std::string name = bare_enumerant(node.text(), "VK_SHADER_STAGE_");
  for (const auto& [spelling, flags] : kStageFlags) {
    if (spelling == name) return flags;
  }
  node.reject("names no stage: " + node.text());
}

std::uint32_t read_stage_flags(const JsonNode& node) {
  if (node.is_number()) return node.number();
  if (!node.is_array()) return read_stage(node);
  std::uint32_t flags = 0;
  for (const JsonNode& element : node.elements()) flags |= read_stage(element);
  return flags;
}

PipelineLayout read_layout(const JsonNode& root) {
  root.allow_keys({"bindings", "pushConstantRanges"});
  const auto list = [&](const std::string& key) {
    const std::optional<JsonNode> node = root.find(key);
    return node ? node->elements() : std::vector<JsonNode>();
  };
  PipelineLayout layout;
  for (const JsonNode& node : list("bindings")) {
    node.allow_keys({"set", "binding", "stageFlags"});
    layout.bindings.push_back(
        {node["set"].number(), node["binding"].number(), read_stage_flags(node["stageFlags"])});
  }
  for (const JsonNode& node : list("pushConstantRanges")) {
    node.allow_keys({"stageFlags", "offset", "size"});
    layout.push_constant_ranges.push_back(
        {read_stage_flags(node["stageFlags"]), node["offset"].number(), node["size"].number()});
  }
  return layout;
}

Json to_json(const std::optional<Varying::Slot>& slot) {
  return slot ? Json{{"location", slot->location}, {"component", slot->component}} : Json();
}

}  // namespace

Result<PipelineLayout> parse_layout(std::string_view text) {
  PipelineLayout layout;
  const Result<void> read =
      read_json(text, [&](const JsonNode& root) { layout = read_layout(root); });
  if (!read) return read.error();
  return layout;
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
