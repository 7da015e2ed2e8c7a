#include "spirv/legalize_interfaces.hpp"

#include <algorithm>
#include <vector>

#include "ir/declarations.hpp"
#include "ir/kernels.hpp"
#include "ir/versions.hpp"
#include "ir/walk.hpp"

namespace sinter::spirv {

using namespace ir;

void legalize_interfaces(Module& module) {
  if (!is_kernel(module) || !lists_all_variables(module)) return;
  IdMap<Value, Value> last_reached_by;
  std::vector<Value> reached;
  for (const Value entry : declarations_of(module, Op::EntryPoint)) {
    const auto follow = [&](Value /*value*/, const Inst& inst) {
      for (const Value operand : inst.operands()) {
        if (!module[operand].parent || !module.is_global(operand) ||
            last_reached_by.get(operand) == entry)
          continue;
        last_reached_by[operand] = entry;
        reached.push_back(operand);
      }
    };
    reached.clear();
    follow(entry, module[entry]);
    const size_t listed = reached.size();
    for (size_t next = 0; next != reached.size();) {
      const Inst& inst = module[reached[next++]];
      inst.op == Op::Function ? walk(module, inst.body(), follow) : follow({}, inst);
    }
    reached.erase(
        std::remove_if(reached.begin() + static_cast<std::ptrdiff_t>(listed), reached.end(),
                       [&](Value value) { return module[value].op != Op::Variable; }),
        reached.end());
    if (reached.size() != listed)
      module.define(entry, {Op::EntryPoint, {}, reached, module[entry].literals()});
  }
}

}  // namespace sinter::spirv
