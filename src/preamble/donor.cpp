#include "preamble/donor.hpp"

#include <algorithm>
#include <set>

#include "analysis/memory.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "preamble/invariance.hpp"
#include "support/failure.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

constexpr auto kFragment = static_cast<uint32_t>(ShaderStage::Fragment);

/// A variable that is read before its one store is undefined, so the order does not matter.
IdMap<Value, Value> find_tables(const ir::Module& module) {
  IdMap<Value, Value> tables;
  IdSet<Value> unwritten;
  const auto note = [&](Value value, const Inst& inst) {
    if (inst.op == Op::Variable && analysis::is_unshared(inst.storage_class())) {
      tables[value] = inst.initializer();
      if (!inst.initializer()) unwritten.insert(value);
    }
    if (inst.op == Op::Load) return;
    // A chain from a chain could hide a store from `root_of`.
    if (inst.is_access_chain() && module[inst.pointer()].op == Op::Variable) return;
    const bool fills = inst.op == Op::Store && unwritten.contains(inst.pointer());
    for (const Value operand : inst.operands()) {
      const Value root = analysis::root_of(module, operand);
      tables[root] = {};
      unwritten.erase(root);
    }
    if (fills) tables[inst.pointer()] = inst.stored_value();
  };
  for (const Value value : declarations_of(module, Op::Variable)) note(value, module[value]);
  walk(module, note);
  return tables;
}

}  // namespace

std::vector<Donor> describe_donors(std::span<ir::Module* const> modules, bool exact) {
  std::vector<Donor> stages;
  bool memory_changes = false;
  uint32_t exact_stages = 0;
  for (ir::Module* module : modules) {
    stages.push_back({module, stage::Stage::of(*module)});
    if (stages.back().entry)
      stages.back().flag = static_cast<uint32_t>(stages.back().entry->kind());
    memory_changes = memory_changes || analysis::may_write_buffers(*module);
    if (module->features.has(Feature::ExactFloats)) exact_stages |= stages.back().flag;
  }
  for (Donor& stage : stages) {
    const ir::Module& module = *stage.module;
    stage.memory_changes = memory_changes;
    stage.tables = find_tables(module);
    const bool is_invariant = has_invariant_output(module);
    if (is_invariant) stage.pinned = find_invariant_values(module);
    // Any output may go into an invariant one of a later stage, whose flag is higher.
    const bool feeds_exact = (exact_stages & ~kFragment) >= 2 * stage.flag;
    // An Invariant output makes its module exact, but only what it depends on has to be.
    const bool is_exact = module.features.has(Feature::FloatControls) ||
                          (module.features.has(Feature::ExactFloats) && !is_invariant);
    stage.may_round = !exact && !feeds_exact && !is_exact;
  }
  return stages;
}

uint32_t claim_bindings(std::span<const Donor> stages, Binding block) {
  std::set<Binding> taken;
  for (const Donor& stage : stages) {
    const ir::Module& module = *stage.module;
    for (const Value value : module.insts(Section::Globals)) {
      const std::optional<Binding> slot = binding_of(module, value);
      if (!slot) continue;
      taken.insert(*slot);
      if (*slot != block) continue;
      std::string name = name_of(module, value);
      if (name.empty()) name = name_of(module, pointee_of(module, value));
      fail(ErrorKind::InvalidOption, "the preamble cannot have set ", block.set, " binding ",
           block.binding, ": it is taken", name.empty() ? "" : " by ", printable(name));
    }
  }
  do {
    if (++block.binding == 0) fail(ErrorKind::InvalidOption, "no binding follows the preamble's");
  } while (taken.contains(block));
  return block.binding;
}

bool is_unchanging(const Donor& stage, Value variable) {
  const ir::Module& module = *stage.module;
  if (module.features.has({Feature::Coherent, Feature::Volatile})) return false;
  return !stage.memory_changes || analysis::is_declared_unchanging(module, variable);
}

}  // namespace sinter::preamble
