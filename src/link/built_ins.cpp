// Only the last stage before the rasteriser gives it positions, point sizes and distances. In any
// earlier one they are for the next stage alone, so the stores of those that nobody reads can go.
// Their declarations stay, as the two stages' blocks of built-ins must still match.

#include <algorithm>
#include <set>
#include <vector>

#include "link/steps.hpp"
#include "stage/accesses.hpp"

namespace sinter::linker {
namespace {

using grammar::BuiltIn;
using grammar::StorageClass;

/// Takes from `unread` whatever is used in any way but a store.
void strike_reads(std::span<const Port> ports, const Accesses& accesses,
                  std::set<std::optional<BuiltIn>>& unread) {
  const auto strike = [&](std::span<const Leaf> leaves) {
    for (const Leaf& leaf : leaves) unread.erase(leaf.built_in);
  };
  // A pass-through input goes on to the rasteriser with no code to read it.
  for (const Port& port : ports) {
    if (port.has(Qualifier::VendorLayout)) strike(port.leaves);
  }
  for (const Access& access : accesses.all()) {
    if (!access.is_store()) strike(access.leaves);
  }
}

}  // namespace

void remove_unread_built_ins(Boundary& boundary) {
  if (boundary.consumer.kind() == ShaderStage::Fragment ||
      boundary.producer.kind() == ShaderStage::Task ||
      boundary.producer.has_mode(grammar::ExecutionMode::Xfb)) {
    return;
  }
  ir::Module& module = boundary.producer.module();
  const std::vector<Port> outputs = built_ins_of(boundary.producer, StorageClass::Output);
  const std::vector<Port> inputs = built_ins_of(boundary.consumer, StorageClass::Input);
  const Accesses written(module, outputs);
  std::set<std::optional<BuiltIn>> unread = {BuiltIn::Position, BuiltIn::PointSize,
                                             BuiltIn::ClipDistance, BuiltIn::CullDistance};
  strike_reads(outputs, written, unread);
  strike_reads(inputs, Accesses(boundary.consumer.module(), inputs), unread);
  const auto is_unread = [&](const Leaf& leaf) { return unread.contains(leaf.built_in); };
  for (const Access& access : written.all()) {
    if (access.is_store() && std::ranges::all_of(access.leaves, is_unread))
      module.remove(access.inst);
  }
}

}  // namespace sinter::linker
