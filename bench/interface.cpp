#include "bench/interface.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <set>
#include <vector>

#include "sinter/reflection.hpp"

namespace sinter::bench {
namespace {

using Lines = std::multiset<std::string>;

std::string describe(const reflection::Slot& slot) {
  if (slot.built_in) return fmt::format(" {}", reflection::built_in_name(*slot.built_in));
  return slot.location ? fmt::format(" at {}.{}.{}", *slot.location, slot.component, slot.index)
                       : "";
}

/// `parts` describes the types before it.
std::string describe(const reflection::Type& type, const std::vector<std::string>& parts) {
  using enum reflection::TypeKind;
  switch (type.kind) {
    case Bool: return "bool";
    case Int: return fmt::format("i{}", type.bits);
    case Uint: return fmt::format("u{}", type.bits);
    case Float: return fmt::format("f{}", type.bits);
    case Vector:
    case Matrix: return fmt::format("{}x{}", parts[type.element], type.length);
    case Array: return fmt::format("{}[{} by {}]", parts[type.element], type.length, type.stride);
    case Pointer: return "pointer";
    case Other: return "other";
    case Struct: break;
  }
  std::string text = "{";
  for (const reflection::Member& member : type.members) {
    text += fmt::format("{} +{}{}", parts[member.type], member.offset, describe(member.slot));
    if (member.matrix_stride != 0)
      text += fmt::format(" {} by {}", member.row_major ? "rows" : "columns", member.matrix_stride);
    text += "; ";
  }
  return text + "}";
}

void add_entry_point(const reflection::EntryPoint& entry, const std::vector<std::string>& types,
                     Lines& lines) {
  const auto add = [&](const std::string& line) { lines.insert(entry.name + ": " + line); };
  add(std::string(reflection::execution_model_name(entry.execution_model)));
  for (const reflection::ExecutionMode& mode : entry.modes) {
    std::string text = fmt::format("mode {}", mode.execution_mode);
    for (const std::uint32_t operand : mode.operands) text += fmt::format(" {}", operand);
    add(text);
  }
  for (const reflection::Variable& input : entry.inputs)
    add(fmt::format("input{}: {}", describe(input.slot), types[input.type]));
  for (const reflection::Variable& output : entry.outputs)
    add(fmt::format("output{}: {}", describe(output.slot), types[output.type]));
  if (entry.push_constants) add(fmt::format("push constants: {}", types[*entry.push_constants]));
}

Lines interface_of(const test::Words& words) {
  const Result<Module> module = Module::read(test::as_bytes(words));
  const Result<Reflection> found = module ? reflect(*module) : module.error();
  if (!found) return {fmt::format("no reflection: {}", found.error().message)};
  std::vector<std::string> types;
  for (const reflection::Type& type : found->types) types.push_back(describe(type, types));
  Lines lines;
  for (const reflection::Binding& binding : found->bindings) {
    lines.insert(fmt::format("binding {}:{} of kind {}: {} of {}", binding.set, binding.binding,
                             static_cast<int>(binding.kind), binding.count,
                             binding.type < types.size() ? types[binding.type] : ""));
  }
  for (const reflection::EntryPoint& entry : found->entry_points)
    add_entry_point(entry, types, lines);
  return lines;
}

}  // namespace

std::string compare_interfaces(const test::Words& ours, const test::Words& theirs) {
  const std::array sides = {interface_of(ours), interface_of(theirs)};
  std::string text;
  for (const std::size_t side : {0, 1}) {
    std::vector<std::string> extra;
    std::ranges::set_difference(sides[side], sides[1 - side], std::back_inserter(extra));
    for (const std::string& line : extra)
      text += fmt::format("\n    {:<10} {}", side == 0 ? "Sinter" : "spirv-opt", line);
  }
  return text;
}

}  // namespace sinter::bench
