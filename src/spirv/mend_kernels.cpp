#include "spirv/mend_kernels.hpp"

#include <algorithm>
#include <vector>

#include "ir/declarations.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::spirv {

using namespace ir;

void mend_composite(Module& module, Value composite) {
  for (uint32_t i = 0; i < module[composite].operand_count; ++i) {
    const Value member = module[composite].operand(i);
    if (module[member].op != Op::Variable) continue;
    const Value address = module.create(
        {Op::SpecConstantOp, module[member].type, {member}, {grammar::info(Op::Bitcast).number}});
    module.declare(Section::Globals, address);
    module.set_operand(composite, i, address);
  }
  const auto is_computed = [&](Value member) {
    return module[member].op == Op::SpecConstantOp ||
           module[member].op == Op::SpecConstantComposite;
  };
  InstSpec spec = module[composite].spec();
  spec.op = Op::SpecConstantComposite;
  if (std::ranges::any_of(spec.operands, is_computed)) module.define(composite, spec);
}

void mend_stray_locals(Module& module) {
  IdSet<Value> strays;
  const auto is_stray = [&](Value value) { return strays.contains(value); };
  for (const Value value : module.insts(Section::Globals)) {
    const Inst& inst = module[value];
    if (std::ranges::any_of(inst.operands(), is_stray))
      unsupported("a global that holds the address of a local");
    if (inst.op == Op::Variable && inst.storage_class() == grammar::StorageClass::Function)
      strays.insert(value);
  }
  for (const Value entry : declarations_of(module, Op::EntryPoint)) {
    std::vector<Value> listed(module[entry].operands().begin(), module[entry].operands().end());
    std::erase_if(listed, is_stray);
    module.define(entry, {Op::EntryPoint, {}, listed, module[entry].literals()});
  }
  IdMap<Value, Value> copies;
  for_each_body(module, [&](RegionId body) {
    walk(module, body, [&](Value value, const Inst& inst) {
      for (uint32_t i = 0; i < inst.operand_count; ++i) {
        const Value stray = inst.operand(i);
        if (!is_stray(stray)) continue;
        if (module[copies.get(stray)].parent != body) {
          copies[stray] = module.duplicate(module[stray]);
          module.insert(body, module[body].first, copies.get(stray));
        }
        module.set_operand(value, i, copies.get(stray));
      }
    });
  });
  for (const Value value : module.insts(Section::Globals)) {
    if (is_stray(value)) module.remove(value);
  }
}

}  // namespace sinter::spirv
