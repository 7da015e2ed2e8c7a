#include "spirv/mend_kernels.hpp"

#include <algorithm>
#include <vector>

#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::spirv {

using namespace ir;

namespace {

/// Clang may keep a local array's first contents in a global of the private address space, which
/// becomes a local that stands outside any function. Nothing writes it, so each user gets its own.
void mend_stray_locals(Module& module) {
  const auto is_stray = [&](Value value) {
    const Inst& inst = module[value];
    return inst.op == Op::Variable && inst.storage_class() == grammar::StorageClass::Function &&
           module.is_global(value);
  };
  std::vector<Value> strays;
  for (const Value value : module.insts(Section::Globals)) {
    if (!strays.empty() && std::ranges::any_of(module[value].operands(), is_stray))
      unsupported("a global that holds the address of a local");
    if (is_stray(value)) strays.push_back(value);
  }
  if (strays.empty()) return;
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
  for (const Value stray : strays) module.remove(stray);
}

/// SPIR-V 1.4 dropped the weak compare-and-exchange, which means the same as the plain one.
void mend_weak_exchanges(Module& module) {
  if (!module.may_have(Op::AtomicCompareExchangeWeak)) return;
  rewrite(module, [&](Value value, const Inst& inst) {
    if (inst.op != Op::AtomicCompareExchangeWeak) return;
    InstSpec spec = inst.spec();
    spec.op = Op::AtomicCompareExchange;
    module.define(value, spec);
  });
}

/// C's `inline` gives an import that has code, which a call may use in place of the real one.
void mend_inline_definitions(Module& module) {
  const auto is_no_import = [](const Inst& decoration) {
    return decoration_of(decoration.spec()) != grammar::Decoration::LinkageAttributes ||
           grammar::LinkageType{decoration.literals().back()} != grammar::LinkageType::Import;
  };
  for_each_function(module, [&](Value function, const Inst& /*inst*/) {
    filter_decorations(module, function, is_no_import);
  });
}

}  // namespace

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

void mend_kernel(Module& module) {
  mend_stray_locals(module);
  mend_weak_exchanges(module);
  mend_inline_definitions(module);
}

}  // namespace sinter::spirv
