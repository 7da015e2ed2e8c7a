// An array of bindings is passed by copying it to a local, which cannot be promoted if it is then
// indexed at run time. Bindings never change, so a local that is stored to only by such a copy may
// as well be the array: a load before the store is undefined.
//
//     var v;  store v, (load textures);  load v[i]     =>     load (cast textures)[i]

#include <vector>

#include "analysis/memory.hpp"
#include "hlsl/steps.hpp"
#include "ir/pointer_cast.hpp"
#include "ir/walk.hpp"

namespace sinter::hlsl {
namespace {

using namespace ir;

/// The binding that a store copies to the whole of a variable, or null.
Value binding_copied_by(const Module& module, const Inst& store) {
  const Inst& stored = module[store.stored_value()];
  if (module[store.pointer()].op != Op::Variable || stored.op != Op::Load) return {};
  const Inst& source = module[stored.pointer()];
  const bool is_binding =
      source.op == Op::Variable && source.storage_class() == grammar::StorageClass::UniformConstant;
  return is_binding ? stored.pointer() : Value();
}

}  // namespace

void share_copied_arrays(Module& module, const Resources& resources) {
  IdMap<Value, Value> originals;
  IdSet<Value> changed;
  std::vector<Value> copies;
  const auto survey = [&](Value value, const Inst& inst) {
    if (inst.op == Op::Load || inst.is_access_chain()) return;
    for (const Value pointer : inst.operands()) {
      if (!resources.is_pointer_to_copy(module[pointer].type)) continue;
      const Value local = analysis::root_of(module, pointer);
      const Value binding = inst.op == Op::Store ? binding_copied_by(module, inst) : Value();
      if (binding) copies.push_back(value);
      if (!originals.get(local)) originals[local] = binding;
      if (!binding || originals.get(local) != binding) changed.insert(local);
    }
  };
  walk(module, survey);

  for (const Value store : copies) {
    const Value local = module[store].pointer();
    if (changed.contains(local) || module.is_global(local)) continue;
    module.define(local, {kPointerCast, module[local].type, {originals.get(local)}});
    module.remove(store);
  }
}

}  // namespace sinter::hlsl
