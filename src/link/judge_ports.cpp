// Decides which varyings must stay as they are, and drops those that the consumer never touches. A
// varying is split on both sides or on neither, and so is everything that shares a Location with
// it.

#include <algorithm>
#include <array>
#include <bitset>
#include <utility>
#include <vector>

#include "link/side.hpp"

namespace sinter::linker {
namespace {

using namespace ir;

/// Bounds what one load or store of every vertex's value expands to.
constexpr size_t kMaxLeavesPerAccess = 1024;

using Slots = std::bitset<kSlotCount>;

void find_obstacles(Side& side) {
  Slots taken;
  for (size_t i = 0; i < side.ports.size(); ++i) {
    LinkedPort& port = side.ports[i];
    port.usage = side.accesses.usage(i);
    const Usage& usage = port.usage;
    if (usage.escapes) port.pin("it is accessed in a way that the linker cannot follow");
    for_each_slot(port, [&](const Leaf& /*leaf*/, uint32_t slot) {
      if (taken[slot]) port.pin("it overlaps another varying");
      taken[slot] = true;
    });
    if (port.is_pinned) continue;
    const auto is_smooth = [](const Leaf& leaf) {
      return leaf.number == kFloat &&
             !leaf.qualifiers.has({Qualifier::Flat, Qualifier::PerPrimitive});
    };
    if (usage.is_interpolated_at && !std::ranges::all_of(port.leaves, is_smooth)) {
      port.obstacle = "it is read with interpolateAt, and is flat or not 32-bit";
    }
    if (usage.is_indexed) port.obstacle = "it is indexed dynamically";
  }
  for (const Access& access : side.accesses.all()) {
    LinkedPort& port = side.ports[access.port];
    const ir::Module& module = side.stage.module();
    if (!port.obstacle.empty()) continue;
    if (!access.vertex && port.vertices * port.leaves.size() > kMaxLeavesPerAccess) {
      port.obstacle = "it is large, and is copied whole";
    } else if (!facts(module, access.type).is_data && facts(module, access.type).lanes == 0) {
      port.obstacle = "it is copied whole by a stage that cannot take 16-bit numbers apart";
    }
  }
}

/// A conversion may flush a denormal or change a NaN, as a copy may not. So a float is widened only
/// if it has just been through one, and no float mode promises more.
void keep_copied_halves(const Boundary& boundary, Side& outputs) {
  constexpr Number kHalf = {ScalarKind::Float, 16};
  if (number_for(boundary, kHalf) == kHalf) return;
  const ir::Module& module = boundary.producer.module();
  const bool has_modes =
      (module.features | boundary.consumer.module().features).has(Feature::FloatControls);
  for (const Access& access : outputs.accesses.all()) {
    LinkedPort& port = outputs.ports[access.port];
    if (!access.is_store() || !port.obstacle.empty()) continue;
    if (!has_modes && module[access.argument].op == Op::FConvert) continue;
    if (std::ranges::count(access.leaves, kHalf, &Leaf::number) != 0) {
      port.obstacle = "a stage can only store or convert its 16-bit floats";
    }
  }
}

void drop_unused(Side& outputs, Side& inputs) {
  // Declaring an input with Sample turns on sample shading, so one such input must stay.
  bool shades_samples = false;
  for (LinkedPort& port : inputs.ports) {
    shades_samples |= port.usage.is_used && port.has(Qualifier::Sample);
  }
  Slots wanted;
  for (LinkedPort& port : inputs.ports) {
    if (inputs.stage.kind() == ShaderStage::Fragment && port.has(Qualifier::Sample) &&
        !std::exchange(shades_samples, true)) {
      port.pin("it turns on sample shading");
    }
    port.is_dropped = !port.is_pinned && !port.usage.is_used;
    if (port.is_dropped) continue;
    for_each_slot(port, [&](const Leaf& /*leaf*/, uint32_t slot) { wanted[slot] = true; });
  }
  for (LinkedPort& port : outputs.ports) {
    bool is_needed = port.is_pinned || port.usage.is_loaded;
    for_each_slot(port, [&](const Leaf& /*leaf*/, uint32_t slot) { is_needed |= wanted[slot]; });
    port.is_dropped = !is_needed;
  }
}

/// The later steps take a Location to be interpolated in one way.
void keep_mixed_locations(Side& inputs) {
  if (inputs.stage.kind() != ShaderStage::Fragment) return;
  std::array<const Leaf*, kMaxLocations> firsts{};
  for (LinkedPort& port : inputs.ports) {
    if (port.is_dropped) continue;
    for (const Leaf& leaf : port.leaves) {
      const Leaf*& first = firsts[leaf.location()];
      if (first == nullptr) first = &leaf;
      if (first->interpolation() != leaf.interpolation() && port.is_split()) {
        port.obstacle = "it shares a Location with one that is interpolated otherwise";
      }
    }
  }
}

/// Keeps whatever shares a Location with something that is kept.
void spread_obstacles(Side& outputs, Side& inputs) {
  std::vector<const LinkedPort*> holders;
  for (bool changed = true; std::exchange(changed, false);) {
    for (Side* side : {&outputs, &inputs}) {
      for (LinkedPort& port : side->ports) {
        if (port.is_dropped || (port.is_split() && holders.empty())) continue;
        holders.resize(kSlotCount / 4);
        for_each_slot(port, [&](const Leaf& /*leaf*/, uint32_t slot) {
          const LinkedPort*& holder = holders[slot / 4];
          if (port.obstacle.empty() == (holder == nullptr)) return;
          changed = true;
          if (holder == nullptr) {
            holder = &port;
          } else {
            port.obstacle = holder->leaves.front().slot == port.leaves.front().slot
                                ? holder->obstacle
                                : "it shares a Location with a varying that is kept";
          }
        });
      }
    }
  }
}

}  // namespace

/// A stage that can only store and convert 16-bit numbers cannot build vectors of them. They take a
/// whole component anyway, so they travel as 32 bits.
Number number_for(const Boundary& boundary, Number declared) {
  if (declared.width == 64) return kUint;
  const Feature arithmetic = declared.kind == ScalarKind::Float ? Feature::Float16 : Feature::Int16;
  if (!boundary.producer.module().features.has(arithmetic) ||
      !boundary.consumer.module().features.has(arithmetic)) {
    declared.width = 32;
  }
  return declared;
}

void judge_ports(const Boundary& boundary, Side& outputs, Side& inputs) {
  find_obstacles(outputs);
  find_obstacles(inputs);
  keep_copied_halves(boundary, outputs);
  drop_unused(outputs, inputs);
  keep_mixed_locations(inputs);
  spread_obstacles(outputs, inputs);
}

}  // namespace sinter::linker
