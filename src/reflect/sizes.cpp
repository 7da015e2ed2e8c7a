#include "reflect/sizes.hpp"

#include "ir/declarations.hpp"
#include "ir/decorations.hpp"

namespace sinter::reflecting {

using ir::Op;
using ir::Value;

bool is_workgroup_size(const ir::Module& module, Value value) {
  return ir::built_in_of(module, value) == grammar::BuiltIn::WorkgroupSize &&
         module[value].op != Op::Variable;
}

IdSet<Value> find_size_setters(const ir::Module& module) {
  IdSet<Value> setters;
  for (const Value value : ir::declarations_of(module, Op::ExecutionModeId)) {
    for (const Value operand : module[value].operands().subspan(1)) setters.insert(operand);
  }
  // Backwards, as a constant comes after its operands.
  const ir::Region& globals = module[ir::Module::section(ir::Section::Globals)];
  for (Value value = globals.last; value; value = module[value].previous) {
    const ir::Inst& inst = module[value];
    if (inst.has(ir::Trait::Type) || setters.contains(value) || is_workgroup_size(module, value)) {
      for (const Value operand : inst.operands()) setters.insert(operand);
    }
  }
  return setters;
}

}  // namespace sinter::reflecting
