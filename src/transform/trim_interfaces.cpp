// SPIR-V asks an entry point to list only what its call tree uses. The variables stay declared.

#include "transform/trim_interfaces.hpp"

#include <set>

#include "analysis/aliasing.hpp"
#include "analysis/call_graph.hpp"
#include "ir/declarations.hpp"

namespace sinter::transform {

using namespace ir;

void trim_interfaces(Module& module) {
  for (const Value entry_point : declarations_of(module, Op::EntryPoint)) {
    const Inst& inst = module[entry_point];
    const std::set<Value> used = analysis::globals_used(module, inst.entry_function());
    module.filter_operands(entry_point, [&](uint32_t i) {
      return used.contains(inst.operand(i)) ||
             analysis::initializes_others(module, module[inst.operand(i)]);
    });
  }
}

}  // namespace sinter::transform
