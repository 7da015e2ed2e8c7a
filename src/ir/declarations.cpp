#include "ir/declarations.hpp"

#include <algorithm>
#include <vector>

#include "ir/decorations.hpp"
#include "ir/placement.hpp"

namespace sinter::ir {
namespace {

/// The header starts with its capabilities, and then its extensions.
void require(Module& module, Op op, Words literals) {
  if (find_declaration(module, op, literals)) return;
  Value before;
  for (const Value value : module.insts(Section::Header)) {
    const Inst& inst = module[value];
    if (!before && inst.op != Op::Capability && inst.op != op) before = value;
  }
  const Value added = module.create({op, {}, {}, literals});
  module.declare(Section::Header, added);
  module.remove(added);
  module.insert(Module::section(Section::Header), before, added);
}

void remove_all(Module& module, Op op, Words literals) {
  for (const Value value : declarations_of(module, op)) {
    if (std::ranges::equal(module[value].literals(), literals)) module.remove(value);
  }
}

std::vector<uint32_t> words_of(std::string_view text) {
  std::vector<uint32_t> words;
  encode_string(text, words);
  return words;
}

}  // namespace

std::vector<Value> declarations_of(const Module& module, Op op) {
  std::vector<Value> found;
  for (const Value value : module.insts(section_of(op).value_or(Section::Globals))) {
    if (module[value].op == op) found.push_back(value);
  }
  return found;
}

Value find_declaration(const Module& module, Op op, Words literals) {
  for (const Value value : module.insts(section_of(op).value_or(Section::Globals))) {
    const Inst& inst = module[value];
    if (inst.op == op && std::ranges::equal(inst.literals(), literals)) return value;
  }
  return {};
}

Value find_mode(const Module& module, grammar::ExecutionMode mode) {
  for (const Value value : declarations_of(module, Op::ExecutionMode)) {
    if (grammar::ExecutionMode{module[value].literal(0)} == mode) return value;
  }
  return {};
}

std::vector<Value> take_globals(Module& module) {
  std::vector<Value> globals;
  for (const Value value : module.insts(Section::Globals))
    module.remove(globals.emplace_back(value));
  return globals;
}

void resolve_everything(Module& module) {
  for (uint32_t index = 1; index < module.value_count(); ++index) {
    const Value value(index);
    if (module[value].op == Op::Replaced) continue;
    module.resolve_operands(value);
    module.edit(value).type = module.resolve(module[value].type);
  }
}

bool has_capability(const Module& module, grammar::Capability capability) {
  return bool(find_declaration(module, Op::Capability, {static_cast<uint32_t>(capability)}));
}

void remove_capability(Module& module, grammar::Capability capability) {
  remove_all(module, Op::Capability, {static_cast<uint32_t>(capability)});
}

void remove_extension(Module& module, std::string_view name) {
  remove_all(module, Op::Extension, words_of(name));
}

void require_capability(Module& module, grammar::Capability capability) {
  require(module, Op::Capability, {static_cast<uint32_t>(capability)});
}

void require_extension(Module& module, std::string_view name) {
  require(module, Op::Extension, words_of(name));
}

}  // namespace sinter::ir
