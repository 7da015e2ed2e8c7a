// `simplify` loads whole vectors from inputs and push constants, so that their lanes share one
// load. This undoes that where only one part is used after all:
//
//     %p = chain ubo, 1;  %v = load %p;  extract %v, 2     =>     %p = chain ubo, 1, 2;  load %p

#include "opt/narrow_loads.hpp"

#include <vector>

#include "analysis/memory.hpp"
#include "analysis/uses.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/kernels.hpp"

namespace sinter::opt {

using namespace ir;

void narrow_loads(Module& module) {
  // OpenCL's drivers take poorly to a pointer into a vector.
  if (is_kernel(module)) return;
  analysis::UseCounts uses(module);
  Builder builder(module);
  const auto narrow = [&](Value value, const Inst& extract) {
    if (extract.op != Op::CompositeExtract || extract.decorations) return;
    const Value whole = extract.operand(0);
    const Inst& load = module[whole];
    if (load.op != Op::Load || analysis::access_mask(load.spec()) != 0 || load.decorations ||
        facts(module, load.type).has_opaque_part ||
        !analysis::is_plain_access(module, load.spec())) {
      return;
    }
    const Value pointer = load.pointer();
    const Inst& chain = module[pointer];
    if (!chain.is_access_chain() || uses[whole] != 1 || uses[pointer] != 1) return;

    // An index of the chain's own type is more likely to be declared already.
    const Value last_type = module[chain.operands().back()].type;
    const bool is_word = facts(module, last_type).width == 32;
    std::vector<Value> operands(chain.operands().begin(), chain.operands().end());
    for (const uint32_t index : extract.literals()) {
      operands.push_back(is_word ? make_scalar(module, last_type, index)
                                 : make_uint(module, index));
    }
    const Value type = pointer_type(module, analysis::storage_of(module, pointer), extract.type);
    builder.move_before(whole);
    const Value part =
        builder.insert({chain.op, type, operands, {}, chain.flags, chain.decorations});
    module.replace(value, builder.load(part, load.flags | (extract.flags & Flag::NonUniform)));
    module.remove(whole);
    module.remove(pointer);
  };
  ir::rewrite(module, narrow);
}

}  // namespace sinter::opt
