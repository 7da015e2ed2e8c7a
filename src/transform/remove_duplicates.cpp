// Two declarations are one if their operands and decorations agree. Parts come before the types
// that are made of them, so one walk finds them all. Structs with different names stay apart, since
// reflection tells blocks by those.

#include "transform/remove_duplicates.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/kernels.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using Key = std::vector<uint32_t>;

void spell(const Module& module, const Inst& inst, Key& key) {
  key.insert(key.end(), {static_cast<uint32_t>(inst.op), inst.flags.bits(), inst.operand_count,
                         inst.literal_count});
  for (const Value operand : inst.operands()) key.push_back(module.resolve(operand).index());
  key.insert(key.end(), inst.literals().begin(), inst.literals().end());
}

void merge_decorations(Module& module, Value target) {
  std::set<Key> seen;
  filter_decorations(module, target, [&](const Inst& annotation) {
    Key key;
    spell(module, annotation, key);
    return seen.insert(std::move(key)).second;
  });
}

/// A physical pointer may be named before it is declared. Any other type is unique already.
bool may_merge(const Module& module, const Inst& inst) {
  switch (inst.op) {
    case Op::Capability:
    case Op::Extension:
    case Op::ExtInstImport:
    case Op::TypeArray:
    case Op::TypeRuntimeArray:
    case Op::TypeStruct:
    case Op::TypeFunction: return true;
    case Op::TypePointer: return !is_address(module, inst);
    default: return false;
  }
}

}  // namespace

void remove_duplicates(Module& module) {
  std::map<Key, Value> firsts;
  for (const Section part : {Section::Header, Section::Globals}) {
    for (const Value value : module.insts(part)) {
      merge_decorations(module, value);
      const Inst& inst = module[value];
      if (!may_merge(module, inst)) continue;
      Key key;
      spell(module, inst, key);
      for (const Value list : {inst.decorations, inst.names}) {
        for (const Value annotation : module.list(list)) spell(module, module[annotation], key);
      }
      const auto [first, is_new] = firsts.try_emplace(std::move(key), value);
      if (!is_new) module.replace(value, first->second);
    }
  }
  resolve_everything(module);
  // Declared afresh, those whose operands changed can be found by their new ones.
  for (const Value value : take_globals(module)) module.declare(Section::Globals, value);
}

}  // namespace sinter::transform
