#include "ir/declarations.hpp"

#include <algorithm>
#include <vector>

#include "ir/decorations.hpp"

namespace sinter::ir {
namespace {

/// The header starts with its capabilities, and then its extensions.
void require(Module& module, Op op, Words literals) {
  Value before;
  for (const Value value : module.insts(Section::Header)) {
    const Inst& inst = module[value];
    if (inst.op == op && std::ranges::equal(inst.literals(), literals)) return;
    if (!before && inst.op != Op::Capability && inst.op != op) before = value;
  }
  const Value added = module.create({op, {}, {}, literals});
  module.declare(Section::Header, added);
  module.remove(added);
  module.insert(Module::section(Section::Header), before, added);
}

Value find_capability(const Module& module, grammar::Capability capability) {
  for (const Value value : module.insts(Section::Header)) {
    const Inst& inst = module[value];
    if (inst.op == Op::Capability && grammar::Capability{inst.literal(0)} == capability)
      return value;
  }
  return {};
}

}  // namespace

bool has_capability(const Module& module, grammar::Capability capability) {
  return bool(find_capability(module, capability));
}

void remove_capability(Module& module, grammar::Capability capability) {
  while (const Value value = find_capability(module, capability)) module.remove(value);
}

void require_capability(Module& module, grammar::Capability capability) {
  require(module, Op::Capability, {static_cast<uint32_t>(capability)});
}

void require_extension(Module& module, std::string_view name) {
  std::vector<uint32_t> words;
  encode_string(name, words);
  require(module, Op::Extension, words);
}

}  // namespace sinter::ir
