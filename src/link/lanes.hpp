// The IR keeps vectors whole. These analyses look at them one lane at a time.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/types.hpp"
#include "stage/stage.hpp"

namespace sinter::linker {

using stage::Stage;

/// Bit i stands for lane i. For anything but a vector, any bit stands for all of it.
using LaneMask = uint32_t;
inline constexpr LaneMask kAllLanes = 0xF;

/// A lane of a vector, or a scalar.
struct Lane {
  /// Null if it is undefined.
  ir::Value value;
  uint32_t index = 0;
};

/// Whether each lane of the result is a copy of some lane of an operand.
bool only_moves_lanes(const ir::Module& module, const ir::Inst& inst);
/// For such an instruction, the lane that lane `index` copies.
Lane source_of(const ir::Module& module, const ir::Inst& inst, uint32_t index);
/// Follows a lane back through every such instruction.
Lane origin_of(const ir::Module& module, Lane lane);

/// Whether lane i of the result depends only on scalars and on lane i of vectors.
inline bool is_lanewise(const ir::Inst& inst) {
  // An undefined lane could make a guarded operation undefined behaviour.
  return (inst.has(ir::Trait::Lanewise) && !inst.is_guarded()) ||
         inst.op == ir::Op::VectorTimesScalar;
}

/// Calls `visit(operand, mask)` for what `lanes` of the result are computed from.
template <class Visit>
void for_each_source(const ir::Module& module, const ir::Inst& inst, LaneMask lanes, Visit visit) {
  if (only_moves_lanes(module, inst)) {
    for (uint32_t i = 0; i < ir::facts(module, inst.type).lanes; ++i) {
      if ((lanes >> i & 1) == 0) continue;
      const Lane source = source_of(module, inst, i);
      if (source.value) visit(source.value, LaneMask{1} << source.index);
    }
    return;
  }
  const bool keeps_lanes = is_lanewise(inst);
  for (const ir::Value operand : inst.operands()) {
    visit(operand, keeps_lanes && ir::facts_of(module, operand).is_vector() ? lanes : kAllLanes);
  }
}

/// Whether two origins, both in scope at some point, are there known to hold the same bits.
bool are_equal(const ir::Module& module, Lane a, Lane b);

/// The bits of an origin that is computed from constant lanes alone.
std::optional<uint64_t> constant_bits(ir::Module& module, Lane lane);

/// The lanes that may matter to some effect, branch or parameter.
class Demand {
 public:
  explicit Demand(const ir::Module& module);

  LaneMask lanes(ir::Value value) const { return lanes_.get(value); }
  /// Every instruction, in program order.
  const std::vector<ir::Value>& code() const { return code_; }
  /// Whether the instruction has any lane that matters, or is needed for another reason.
  bool is_needed(ir::Value value) const;

 private:
  const ir::Module& module_;
  std::vector<ir::Value> code_;
  IdMap<ir::Value, LaneMask> lanes_;
};

/// The lanes that are equal at every vertex of a primitive, in a vertex or evaluation stage.
class Convergence {
 public:
  explicit Convergence(const Stage& stage);

  bool holds(ir::Value value, LaneMask lanes = kAllLanes) const;

 private:
  void visit(ir::RegionId region);
  void visit_if(const ir::Inst& inst);
  bool is_convergent_memory(ir::Value variable) const;

  const Stage& stage_;
  const ir::Module& module_;
  IdMap<ir::Value, LaneMask> lanes_;
  IdMap<ir::RegionId, uint32_t> jump_counts_;
};

}  // namespace sinter::linker
