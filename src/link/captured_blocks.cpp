// A variable that transform feedback captures stays as it is, and a block is one variable. So where
// only some members are captured, each becomes a variable, and the rest are then varyings like any
// other. The fragment stage's block is split too, or it would tie the members together again.

#include <algorithm>

#include "link/steps.hpp"
#include "stage/accesses.hpp"
#include "stage/blocks.hpp"

namespace sinter::linker {
namespace {

using namespace ir;

bool is_struct(const ir::Module& module, const Port& port) {
  return module[pointee_of(module, port.variable)].op == Op::TypeStruct;
}

bool is_partly_captured(const ir::Module& module, const Port& port) {
  const auto is_free = [](const Leaf& leaf) { return !leaf.qualifiers.has(Qualifier::Captured); };
  return is_struct(module, port) && port.has(Qualifier::Captured) &&
         std::ranges::any_of(port.leaves, is_free);
}

bool overlap(const Port& a, const Port& b) {
  return std::ranges::any_of(a.leaves, [&](const Leaf& leaf) {
    return std::ranges::count(b.leaves, leaf.slot, &Leaf::slot) != 0;
  });
}

/// Does nothing if some use cannot be rewritten.
void split_if_simple(Stage& stage, const Port& port) {
  const ir::Module& module = stage.module();
  const Accesses accesses(module, port);
  const auto is_simple = [&](const Access& access) {
    return !access.path.empty() || facts(module, access.type).is_data;
  };
  if (accesses.usage().escapes || module[port.variable].initializer() ||
      !std::ranges::all_of(accesses.all(), is_simple)) {
    return;
  }
  split_block(stage, port, [](uint32_t /*member*/) { return true; });
  stage.commit();
}

}  // namespace

void split_captured_blocks(Boundary& boundary) {
  if (boundary.consumer.kind() != ShaderStage::Fragment ||
      !boundary.producer.has_mode(grammar::ExecutionMode::Xfb) || boundary.has_unsized_port()) {
    return;
  }
  const ir::Module& consumer = boundary.consumer.module();
  for (const Port& output : boundary.outputs) {
    if (!is_partly_captured(boundary.producer.module(), output)) continue;
    split_if_simple(boundary.producer, output);
    for (const Port& input : boundary.inputs) {
      if (consumer[input.variable].parent && is_struct(consumer, input) && overlap(input, output)) {
        split_if_simple(boundary.consumer, input);
      }
    }
  }
  boundary.describe();
}

}  // namespace sinter::linker
