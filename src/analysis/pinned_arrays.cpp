#include "analysis/pinned_arrays.hpp"

#include <algorithm>

#include "analysis/memory.hpp"
#include "analysis/trip_count.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/kernels.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"

namespace sinter::analysis {

using namespace ir;

IdSet<Value> find_pinned_arrays(const Module& module, uint32_t max_passes) {
  // What unrolling may make constant. A loop's parameters are, until its test shows otherwise.
  IdSet<Value> counted;
  const auto is_counted = [&](Value value) {
    const Inst& inst = module[value];
    // Counters pass through these on their way round a loop, or through one that was unrolled.
    const bool relays = is_phi(module, inst) && !is_loop_param(module, inst) &&
                        module[module[inst.parent].owner].op != Op::If;
    return relays || is_constant(inst) || counted.contains(value);
  };
  IdSet<Value> tested;
  const auto note_test = [&](Value test) {
    const Region& region = module[module[test].parent];
    if (region.kind != RegionKind::Body || tested.contains(region.owner)) return;
    tested.insert(region.owner);
    const Inst& loop = module[region.owner];
    if (!is_counted(module[test].condition()) && as_loop_test(module, loop, test) &&
        !count_trips(module, loop, max_passes)) {
      for (const Value param : region.params) counted.erase(param);
    }
  };

  IdSet<Value> pinned;
  // A kernel's local also stays in memory if any address in it escapes.
  const auto note_escapes = [&](const Inst& inst) {
    const bool is_access = inst.op == Op::Load || inst.op == Op::Store || inst.is_access_chain();
    for (const Value operand : inst.operands().subspan(is_access ? 1 : 0)) {
      if (pointee_of(module, operand)) pinned.insert(root_of(module, operand));
    }
  };
  walk(module, [&](Value value, const Inst& inst) {
    if (is_kernel(module)) note_escapes(inst);
    if (inst.op == Op::If) {
      note_test(value);
    } else if (inst.is_access_chain()) {
      if (storage_of(module, value) != grammar::StorageClass::Function || inst.indices().empty()) {
        return;
      }
      // A value can take a dynamic lane.
      const bool ends_in_lane = facts(module, type_before_last_index(module, inst)).is_vector();
      const Values path = inst.indices().first(inst.indices().size() - (ends_in_lane ? 1 : 0));
      if (!std::ranges::all_of(path, is_counted)) pinned.insert(root_of(module, value));
    } else if ((inst.has(Trait::Pure) || is_loop_param(module, inst)) &&
               std::ranges::all_of(inst.operands(), is_counted)) {
      counted.insert(value);
    }
  });
  return pinned;
}

}  // namespace sinter::analysis
