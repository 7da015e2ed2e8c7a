#include "opt/inline_calls.hpp"

#include "opt/inliner.hpp"

namespace sinter::opt {

void inline_calls(ir::Module& module, InlineGoal goal) {
  const ir::Region& functions = module[ir::Module::section(ir::Section::Functions)];
  if (functions.first == functions.last) return;
  Inliner inliner(module, goal);
  for (const uint32_t index : inliner.graph().callers_first()) inliner.inline_into(index);
}

}  // namespace sinter::opt
