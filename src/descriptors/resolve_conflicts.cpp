// Variables keep their order, in which a sampler comes last among those of one binding. Each takes
// the lowest binding that is at least its own, and above that of the variable before it in every
// entry point that uses it.

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "analysis/call_graph.hpp"
#include "descriptors/heirs.hpp"
#include "descriptors/passes.hpp"
#include "ir/declarations.hpp"
#include "support/failure.hpp"

namespace sinter::descriptors {

using namespace ir;

void resolve_conflicts(Module& module) {
  std::vector<Descriptor> descriptors = descriptors_of(module);
  std::ranges::stable_sort(descriptors, {}, [&](const Descriptor& each) {
    return std::pair(each.binding, element_of(module, each.variable).op == Op::TypeSampler);
  });
  std::map<Value, std::vector<Value>> users;
  for (const Value entry_point : declarations_of(module, Op::EntryPoint)) {
    for (const Value global : analysis::globals_used(module, module[entry_point].entry_function()))
      users[global].push_back(entry_point);
  }

  // By entry point and set.
  std::map<std::pair<Value, uint32_t>, uint64_t> next_free;
  for (const auto& [variable, binding] : descriptors) {
    uint64_t number = binding.binding;
    for (const Value user : users[variable])
      number = std::max(number, next_free[{user, binding.set}]);
    if (number > UINT32_MAX) unsupported("no binding is left for ", describe(module, variable));
    for (const Value user : users[variable]) next_free[{user, binding.set}] = number + 1;
    if (number != binding.binding)
      rebind(module, variable, {binding.set, static_cast<uint32_t>(number)});
  }
}

}  // namespace sinter::descriptors
