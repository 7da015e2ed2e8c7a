// The text is made from the JSON, so the two cannot disagree.

#include "cli/info_report.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/escape.hpp"

namespace sinter::cli {
namespace {

using Json = nlohmann::ordered_json;
using namespace reflection;

/// By BindingKind, and by Duty::Kind.
constexpr std::array kDescriptorTypes = {"SAMPLER",
                                         "COMBINED_IMAGE_SAMPLER",
                                         "SAMPLED_IMAGE",
                                         "STORAGE_IMAGE",
                                         "UNIFORM_TEXEL_BUFFER",
                                         "STORAGE_TEXEL_BUFFER",
                                         "UNIFORM_BUFFER",
                                         "STORAGE_BUFFER",
                                         "INPUT_ATTACHMENT",
                                         "ACCELERATION_STRUCTURE",
                                         "OTHER"};
constexpr std::array kDutyKinds = {"descriptor", "data", "feature", "state"};
constexpr std::array kDutyTitles = {"Bind", "Supply", "Enable", "Set"};
/// By ArgumentKind, and by SPIR-V's AccessQualifier.
constexpr std::array kArgumentKinds = {"value", "global",  "constant", "local",
                                       "image", "sampler", "other"};
constexpr std::array kAccessQualifiers = {"read_only", "write_only", "read_write"};
/// By SINTER_WORD_.
constexpr std::array kWordTypes = {"f32", "i32", "u32", "bool"};

/// Such as "f32x4", "f32x3x3" or "Light[4]".
std::string type_name(const Reflection& module, TypeIndex index) {
  const Type& type = module.types[index];
  const std::string length = type.length != 0 ? std::to_string(type.length) : "";
  switch (type.kind) {
    case TypeKind::Bool: return "bool";
    case TypeKind::Int: return "i" + std::to_string(type.bits);
    case TypeKind::Uint: return "u" + std::to_string(type.bits);
    case TypeKind::Float: return "f" + std::to_string(type.bits);
    case TypeKind::Vector:
    case TypeKind::Matrix: return type_name(module, type.element) + "x" + length;
    case TypeKind::Array: return type_name(module, type.element) + "[" + length + "]";
    case TypeKind::Struct: return type.name.empty() ? "struct" : type.name;
    case TypeKind::Pointer: return "pointer";
    case TypeKind::Other: break;
  }
  return "opaque";
}

void add_slot(Json& json, const Slot& slot) {
  if (slot.built_in) json["builtIn"] = built_in_name(*slot.built_in);
  if (slot.location) json["location"] = *slot.location;
  if (slot.component != 0) json["component"] = slot.component;
  if (slot.index != 0) json["index"] = slot.index;
}

Json describe_members(const Reflection& module, TypeIndex block, bool is_buffer) {
  Json list = Json::array();
  for (const Member& member : module.types[block].members) {
    Json& json =
        list.emplace_back(Json{{"name", member.name}, {"type", type_name(module, member.type)}});
    if (is_buffer) json["offset"] = member.offset;
    add_slot(json, member.slot);
  }
  return list;
}

Json describe_variables(const Reflection& module, const std::vector<Variable>& variables) {
  Json list = Json::array();
  for (const Variable& variable : variables) {
    Json& json = list.emplace_back(
        Json{{"name", variable.name}, {"type", type_name(module, variable.type)}});
    add_slot(json, variable.slot);
    json["used"] = variable.used;
    if (module.types[variable.type].block)
      json["members"] = describe_members(module, variable.type, false);
  }
  return list;
}

Json describe_arguments(const Reflection& module, const std::vector<Argument>& arguments) {
  Json list = Json::array();
  for (const Argument& argument : arguments) {
    Json& json =
        list.emplace_back(Json{{"name", argument.name},
                               {"kind", kArgumentKinds[static_cast<std::size_t>(argument.kind)]}});
    if (argument.kind < ArgumentKind::Image) json["type"] = type_name(module, argument.type);
    if (argument.access_qualifier)
      json["access"] = kAccessQualifiers.at(*argument.access_qualifier);
  }
  return list;
}

/// A kernel has one only if it asks for it.
bool has_workgroup_size(const EntryPoint& entry, std::string_view stage) {
  constexpr std::uint32_t kLocalSize = 17;
  constexpr std::uint32_t kLocalSizeId = 38;
  return stage == "GLCompute" || stage.starts_with("Task") || stage.starts_with("Mesh") ||
         std::ranges::any_of(entry.modes, [](const ExecutionMode& mode) {
           return mode.execution_mode == kLocalSize || mode.execution_mode == kLocalSizeId;
         });
}

Json describe_entry_point(const Reflection& module, const EntryPoint& entry) {
  const std::string_view stage = execution_model_name(entry.execution_model);
  Json json = {{"name", entry.name}, {"stage", stage}};
  if (has_workgroup_size(entry, stage)) json["workgroupSize"] = entry.workgroup_size;
  if (stage == "Kernel") json["arguments"] = describe_arguments(module, entry.arguments);
  json["demotes"] = entry.demotes;
  json["terminates"] = entry.terminates;
  json["readsDestination"] = entry.reads_destination;
  json["runsPerSample"] = entry.runs_per_sample;
  json["inputs"] = describe_variables(module, entry.inputs);
  json["outputs"] = describe_variables(module, entry.outputs);
  json["pushConstants"] =
      entry.push_constants ? describe_members(module, *entry.push_constants, true) : Json::array();
  return json;
}

Json describe_binding(const Reflection& module, const Binding& binding, bool is_used) {
  Json json = {{"name", binding.name},
               {"set", binding.set},
               {"binding", binding.binding},
               {"descriptorType", kDescriptorTypes[static_cast<std::size_t>(binding.kind)]},
               {"descriptorCount", binding.count}};
  if (binding.input_attachment_index)
    json["inputAttachmentIndex"] = *binding.input_attachment_index;
  json["used"] = is_used;
  if (module.types[binding.type].kind == TypeKind::Struct) {
    json["members"] = describe_members(module, binding.type, true);
  }
  return json;
}

double from_half(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto mantissa = static_cast<double>(bits & 1023);
  const double magnitude = exponent == 31  ? INFINITY
                           : exponent == 0 ? std::ldexp(mantissa, -24)
                                           : std::ldexp(mantissa + 1024, exponent - 25);
  return (bits >> 15 & 1) != 0 ? -magnitude : magnitude;
}

Json default_of(const Type& type, std::uint64_t bits) {
  if (type.kind == TypeKind::Bool) return bits != 0;
  if (type.kind == TypeKind::Int) {
    return static_cast<std::int64_t>(bits << (64 - type.bits)) >> (64 - type.bits);
  }
  if (type.kind != TypeKind::Float) return bits;
  if (type.bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return type.bits == 64 ? std::bit_cast<double>(bits) : from_half(bits);
}

Json describe_duty(const Duty& duty) {
  Json json = {{"kind", kDutyKinds[static_cast<std::size_t>(duty.kind)]},
               {"subject", duty.subject},
               {"action", duty.action},
               {"topic", topic_name(duty.topic)}};
  if (!duty.name.empty()) json["name"] = duty.name;
  for (const auto& [key, number] : {std::pair("set", duty.set),
                                    {"binding", duty.binding},
                                    {"sourceSet", duty.source_set},
                                    {"sourceBinding", duty.source_binding},
                                    {"attachment", duty.attachment},
                                    {"inputAttachmentIndex", duty.input_attachment_index},
                                    {"location", duty.location},
                                    {"constantID", duty.constant_id},
                                    {"offset", duty.offset},
                                    {"bytes", duty.bytes},
                                    {"first", duty.first},
                                    {"count", duty.count},
                                    {"stageFlags", duty.stage_flags},
                                    {"colorWriteMask", duty.color_write_mask},
                                    {"value", duty.value}}) {
    if (number) json[key] = *number;
  }
  for (const std::uint32_t word : duty.words) json["words"].push_back(kWordTypes[word]);
  return json;
}

Json describe(const Reflection& module, std::span<const UniformUse> uniforms) {
  Json json;
  for (const char* key : {"entryPoints", "bindings", "specializationConstants", "uniforms",
                          "capabilities", "duties"}) {
    json[key] = Json::array();
  }
  std::vector<bool> is_used(module.bindings.size());
  for (const EntryPoint& entry : module.entry_points) {
    json["entryPoints"].push_back(describe_entry_point(module, entry));
    for (const std::uint32_t index : entry.bindings) is_used[index] = true;
  }
  for (std::size_t i = 0; i < module.bindings.size(); ++i) {
    json["bindings"].push_back(describe_binding(module, module.bindings[i], is_used[i]));
  }
  for (const SpecConstant& constant : module.spec_constants) {
    json["specializationConstants"].push_back(
        {{"name", constant.name},
         {"constantID", constant.id},
         {"type", type_name(module, constant.type)},
         {"default", default_of(module.types[constant.type], constant.default_value)}});
  }
  for (const auto& [name, place, bytes, loops, branches, work] : uniforms) {
    json["uniforms"].push_back(
        {{"name", name}, {"loops", loops}, {"branches", branches}, {"work", work}});
  }
  for (const Capability& capability : module.capabilities)
    json["capabilities"].push_back(capability.name);
  for (const Duty& duty : module.duties) json["duties"].push_back(describe_duty(duty));
  return json;
}

std::string plain(const Json& value) {
  return value.is_string() ? escape_controls(value.get_ref<const std::string&>()) : value.dump();
}

/// A line for each element, with its lists of objects below it. What is usual goes unsaid.
void print_list(const std::string& title, const Json& list, const std::string& indent,
                std::string& text) {
  if (!list.empty() && !title.empty()) text += indent + title + "\n";
  for (const Json& item : list) {
    std::string line =
        item["name"].get_ref<const std::string&>().empty() ? "(unnamed)" : plain(item["name"]);
    std::string below;
    const char* separator = ": ";
    const auto add = [&](const std::string& part) {
      line += std::exchange(separator, ", ") + part;
    };
    for (const auto& [key, value] : item.items()) {
      if (value.is_array() && key != "workgroupSize") {
        print_list(key == "members" ? "" : key, value, indent + (key == "members" ? "  " : "    "),
                   below);
      } else if (key == "used") {
        if (value == false) add("unused");
      } else if (value.is_boolean() && key != "default") {
        if (value == true) add(key);
      } else if (key != "name" && (key != "descriptorCount" || value != 1)) {
        add(value.is_string() ? plain(value) : key + " " + plain(value));
      }
    }
    text.append(indent).append("  ").append(line).append("\n").append(below);
  }
}

void print_uniforms(const Json& all, std::string& text) {
  constexpr std::size_t kShown = 10;
  Json shown = Json::array();
  for (std::size_t i = 0; i < std::min(all.size(), kShown); ++i) {
    Json& use = shown.emplace_back(all[i]);
    for (const char* key : {"loops", "branches"}) {
      if (use[key] == 0) use.erase(key);
    }
  }
  print_list("Uniforms, those most worth baking first", shown, "", text);
  if (all.size() > kShown)
    text += "  and " + std::to_string(all.size() - kShown) + " more, which --json lists\n";
}

}  // namespace

std::string info_json(const Reflection& module, std::span<const UniformUse> uniforms) {
  // A name in a shader need not be UTF-8.
  return describe(module, uniforms).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string info_text(const Reflection& module, std::span<const UniformUse> uniforms) {
  const Json json = describe(module, uniforms);
  std::string text;
  print_list("Entry points", json["entryPoints"], "", text);
  print_list("Bindings", json["bindings"], "", text);
  print_list("Specialisation constants", json["specializationConstants"], "", text);
  print_uniforms(json["uniforms"], text);
  text += "Capabilities\n ";
  for (const Json& name : json["capabilities"]) text += " " + plain(name);
  text += "\n";
  for (std::size_t kind = 0; kind < kDutyKinds.size(); ++kind) {
    std::string lines;
    for (const Json& duty : json["duties"]) {
      if (duty["kind"] != kDutyKinds[kind]) continue;
      lines += "  " + plain(duty["subject"]) + ": " + plain(duty["action"]) + "\n";
    }
    if (!lines.empty()) text += kDutyTitles[kind] + ("\n" + lines);
  }
  return text;
}

}  // namespace sinter::cli
