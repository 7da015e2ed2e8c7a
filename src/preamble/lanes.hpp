// A preamble is worked out one scalar at a time, as a GPU's compiler sees code. So a splat takes
// one word of the block, and the uniform half of a vector can go while the other stays.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ir/module.hpp"
#include "ir/types.hpp"

namespace sinter::preamble {

/// Those of a 4 by 4 matrix, whose lanes are numbered column by column.
inline constexpr uint32_t kMaxScalars = ir::kMaxLanes * ir::kMaxLanes;

using Lanes = InlineVector<ir::Value, kMaxScalars>;
using LaneMask = uint16_t;

/// 0 unless `type` is a scalar, vector or matrix of booleans or 32-bit numbers.
uint32_t lane_count(const ir::Module& module, ir::Value type);
inline uint32_t lanes_in(const ir::Module& module, ir::Value value) {
  return lane_count(module, module[value].type);
}
/// The facts of one column.
ir::TypeFacts column_facts(const ir::Module& module, ir::Value type);
ir::Value lane_type(const ir::Module& module, ir::Value type);

struct Source {
  /// Null for a lane that is undefined.
  ir::Value value;
  uint32_t lane = 0;
};

/// Where each lane comes from, if `inst` does nothing but move lanes. Otherwise empty.
InlineVector<Source, kMaxScalars> moved_lanes(const ir::Module& module, const ir::Inst& inst);

/// Whether lane i of the result needs lane i of each operand alone, or the whole of a scalar one.
bool is_lanewise(const ir::Module& module, const ir::Inst& inst);

/// Arithmetic across lanes, of the kinds that the CPU can run too.
bool is_whole_operation(ir::Op op);

}  // namespace sinter::preamble
