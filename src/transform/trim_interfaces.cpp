// SPIR-V asks an entry point to list only what its call tree uses. The variables stay declared.

#include "transform/trim_interfaces.hpp"

#include <vector>

#include "analysis/aliasing.hpp"
#include "ir/declarations.hpp"
#include "ir/walk.hpp"

namespace sinter::transform {

using namespace ir;

void trim_interfaces(Module& module) {
  IdMap<Value, Value> last_user;
  for (const Value entry_point : declarations_of(module, Op::EntryPoint)) {
    const Inst& inst = module[entry_point];
    std::vector<Value> functions;
    const auto use = [&](Value value) {
      if (last_user.get(value) == entry_point) return;
      last_user[value] = entry_point;
      if (module[value].op == Op::Function) functions.push_back(value);
    };
    use(inst.entry_function());
    while (!functions.empty()) {
      const RegionId body = module[functions.back()].body();
      functions.pop_back();
      walk(module, body, [&](Value /*value*/, const Inst& user) {
        for (const Value operand : user.operands()) use(operand);
      });
    }
    module.filter_operands(entry_point, [&](uint32_t i) {
      return last_user.get(inst.operand(i)) == entry_point ||
             analysis::initializes_others(module, module[inst.operand(i)]);
    });
  }
}

}  // namespace sinter::transform
