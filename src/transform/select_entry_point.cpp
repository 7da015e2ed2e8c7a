// An entry point lists every input and output that its code uses. So once the code of the others is
// gone, those that it does not list have no uses, and can go too. Bindings stay, as they do in any
// module that does not use them.

#include "transform/select_entry_point.hpp"

#include <vector>

#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "opt/remove_dead_code.hpp"
#include "support/failure.hpp"

namespace sinter::transform {

using namespace ir;
using grammar::StorageClass;

void select_entry_point(Module& module, std::string_view name, uint32_t execution_model) {
  Value chosen;
  const std::vector<Value> entries = declarations_of(module, Op::EntryPoint);
  for (const Value value : entries) {
    const Inst& inst = module[value];
    if (inst.literal(0) == execution_model && decode_string(inst.literals().subspan(1)) == name) {
      chosen = value;
    }
  }
  if (!chosen) {
    fail(ErrorKind::InvalidOption, "there is no entry point ", printable(name), " for that stage");
  }
  if (entries.size() == 1) return;

  const Inst& entry = module[chosen];
  for (const Value value : module.insts(Section::Header)) {
    const Inst& inst = module[value];
    const bool is_mode = inst.op == Op::ExecutionMode || inst.op == Op::ExecutionModeId;
    if (is_mode ? inst.entry_function() != entry.entry_function()
                : inst.op == Op::EntryPoint && value != chosen) {
      module.remove(value);
    }
  }
  IdSet<Value> listed;
  for (const Value variable : entry.operands()) listed.insert(variable);
  for (const Value value : module.insts(Section::Globals)) {
    const Inst& inst = module[value];
    if (inst.op == Op::Variable && !listed.contains(value) &&
        (inst.storage_class() == StorageClass::Input ||
         inst.storage_class() == StorageClass::Output)) {
      module.remove(value);
    }
  }
  opt::remove_dead_code(module);
}

}  // namespace sinter::transform
