#include "bake/blocks.hpp"

#include <algorithm>
#include <charconv>

#include "analysis/memory.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "stage/bindings.hpp"

namespace sinter::bake {

using namespace ir;
using grammar::StorageClass;

namespace {

uint32_t saturated(uint64_t number) {
  return static_cast<uint32_t>(std::min<uint64_t>(number, UINT32_MAX));
}

std::optional<UniformPlace> place_of(const Module& module, Value variable) {
  const StorageClass storage = module[variable].storage_class();
  if (storage == StorageClass::PushConstant) return UniformPlace{.push_constants = true};
  if (!analysis::is_uniform_buffer(module, variable)) return std::nullopt;
  const std::optional<stage::Binding> binding = stage::binding_of(module, variable);
  if (!binding) return std::nullopt;
  return UniformPlace{.set = binding->set, .binding = binding->binding};
}

}  // namespace

std::string address_of(const UniformPlace& place) {
  std::string text = "push";
  if (!place.push_constants) text = std::to_string(place.set) + ':' + std::to_string(place.binding);
  if (!place.push_constants && place.element != 0)
    text += '[' + std::to_string(place.element) + ']';
  return text + '+' + std::to_string(place.offset);
}

std::optional<uint32_t> take_number(std::string_view& text, std::string_view end) {
  uint32_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<size_t>(stop - text.data()));
  if (error != std::errc() || !text.starts_with(end)) return std::nullopt;
  text.remove_prefix(end.size());
  return number;
}

std::optional<UniformPlace> parse_address(std::string_view text) {
  constexpr std::string_view kPush = "push+";
  UniformPlace place = {.push_constants = text.starts_with(kPush)};
  const auto take = [&](uint32_t& member, std::string_view end) {
    const std::optional<uint32_t> number = take_number(text, end);
    member = number.value_or(0);
    return number.has_value();
  };
  if (place.push_constants) text.remove_prefix(kPush.size());
  const bool has_element = text.find('[') != std::string_view::npos;
  const bool has_buffer = place.push_constants ||
                          (take(place.set, ":") && take(place.binding, has_element ? "[" : "+") &&
                           (!has_element || take(place.element, "]+")));
  return has_buffer && take(place.offset, "") && text.empty() ? std::optional(place) : std::nullopt;
}

Blocks::Blocks(const Module& module) : module_(module) {
  for (const Value value : module.insts(Section::Globals)) {
    if (module[value].op != Op::Variable) continue;
    const std::optional<UniformPlace> place = place_of(module, value);
    if (!place) continue;
    const Value type = pointee_of(module, value);
    const Value block = is_array(module[type]) ? module[type].operand(0) : type;
    if (module[block].op != Op::TypeStruct || !facts(module, block).is_block) continue;
    variables_.push_back(value);
    wholes_[value] = {type, *place};
  }
}

bool Blocks::follow(Value pointer, Path& path) const {
  if (!may_be_uniform(module_, pointer)) return false;
  // No longer a chain has an index at each step, and the bound keeps the work linear.
  path.variable = pointer;
  for (uint32_t steps = 0; steps <= kMaxTypeDepth; ++steps) {
    const Inst& inst = module_[path.variable];
    if (!inst.is_access_chain() && inst.op != Op::CopyObject) break;
    for (size_t i = inst.indices().size(); i-- > 0;) path.indices.push_back(inst.indices()[i]);
    path.variable = inst.pointer();
  }
  std::reverse(path.indices.begin(), path.indices.end());
  return wholes_.contains(path.variable);
}

bool Blocks::is_array_of_blocks(const Part& part) const {
  return is_array(module_[part.type]) && facts(module_, part.type).is_block;
}

Part Blocks::part_of(const Part& whole, uint64_t index) {
  Part part = {member_type(module_, whole.type, index), whole.place, whole.layout};
  uint64_t distance = 0;
  if (is_array_of_blocks(whole)) {
    part.place.element = saturated(index);
  } else if (module_[whole.type].op == Op::TypeStruct) {
    const auto [known, is_new] = layouts_.try_emplace(whole.type);
    if (is_new) known->second = analysis::layouts_of(module_, whole.type);
    part.layout = known->second.at(index);
    distance = part.layout.offset;
  } else {
    distance = uint64_t{saturated(index)} * analysis::stride_of(module_, whole.type, whole.layout);
  }
  part.place.offset = saturated(whole.place.offset + distance);
  return part;
}

uint64_t Blocks::extent_of(const Part& part) const {
  // The lanes of a row-major matrix's column lie apart.
  const TypeFacts number = facts(module_, part.type);
  if (!number.is_vector()) return analysis::size_of(module_, part.type, part.layout);
  return analysis::offset_of_lane(module_, part.type, part.layout, number.lanes - 1U) +
         number.width / 8;
}

const Blocks::Names& Blocks::names_of(Value type) {
  const auto [known, is_new] = names_.try_emplace(type);
  Names& names = known->second;
  if (!is_new) return names;
  names.by_member.resize(module_[type].operand_count);
  for (const Value value : module_.list(module_[type].names)) {
    const Inst& name = module_[value];
    if (name.op != Op::MemberName || name.literal(0) >= names.by_member.size()) continue;
    names.by_member[name.literal(0)] = decode_string(name.literals().subspan(1));
    names.members.emplace(names.by_member[name.literal(0)], name.literal(0));
  }
  return names;
}

const std::string& Blocks::member_name(Value type, uint32_t member) {
  return names_of(type).by_member[member];
}

std::optional<uint32_t> Blocks::member_named(Value type, std::string_view name) {
  const auto& members = names_of(type).members;
  const auto found = members.find(name);
  return found != members.end() ? std::optional(found->second) : std::nullopt;
}

std::string Blocks::name_of(Value variable) const {
  const std::string own = ir::name_of(module_, variable);
  return own.empty() ? ir::name_of(module_, innermost_element(module_, whole(variable).type)) : own;
}

std::string Blocks::suffix_of(const Part& whole, uint64_t index) {
  if (module_[whole.type].op != Op::TypeStruct) return '[' + std::to_string(index) + ']';
  return '.' + member_name(whole.type, static_cast<uint32_t>(index));
}

}  // namespace sinter::bake
