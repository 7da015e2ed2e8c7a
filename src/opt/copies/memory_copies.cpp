#include "opt/copies/memory_copies.hpp"

#include "analysis/memory.hpp"
#include "ir/builder.hpp"
#include "ir/kernels.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"

namespace sinter::opt {

using namespace ir;

void expand_memory_copies(Module& module) {
  // A kernel can read the padding that a copy takes along, and that a value lacks.
  if (!module.may_have(Op::CopyMemory) || is_kernel(module)) return;
  Builder builder(module);
  const auto is_local = [&](Value pointer) {
    return analysis::storage_of(module, pointer) == grammar::StorageClass::Function;
  };
  ir::rewrite(module, [&](Value value, const Inst& copy) {
    if (copy.op != Op::CopyMemory || copy.literal_count != 0) return;
    const Value source = copy.copy_source();
    const Value type = pointee_of(module, source);
    if (!type || type != pointee_of(module, copy.pointer()) || !facts(module, type).is_data ||
        !(is_local(source) || is_local(copy.pointer()))) {
      return;
    }
    builder.move_before(value);
    const Value contents = builder.load(source, module[source].flags & Flag::NonUniform);
    module.define(value, {Op::Store, {}, {copy.pointer(), contents}});
  });
}

}  // namespace sinter::opt
