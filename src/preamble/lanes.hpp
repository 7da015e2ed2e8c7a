// A preamble is worked out one scalar at a time, as a GPU's compiler sees code. So a splat takes
// one word of the block, and the uniform half of a vector can go while the other stays.
#pragma once

#include <cstdint>
#include <span>

#include "analysis/lanes.hpp"
#include "ir/builder.hpp"

namespace sinter::preamble {

using analysis::column_facts;
using analysis::lane_type;

using Lanes = InlineVector<ir::Value, analysis::kMaxScalars>;

/// The lanes of `type` if each fits one word, as booleans and 32-bit numbers do. Otherwise 0.
uint32_t word_count(const ir::Module& module, ir::Value type);
inline uint32_t words_in(const ir::Module& module, ir::Value value) {
  return word_count(module, module[value].type);
}

/// The values of a type's lanes, put together; and the reverse.
ir::Value join_lanes(ir::Builder& builder, ir::Value type, std::span<const ir::Value> lanes);
ir::Value take_lane(ir::Builder& builder, ir::Value value, uint32_t lane);

/// Arithmetic across lanes, of the kinds that the CPU can run too.
bool is_whole_operation(ir::Op op);

}  // namespace sinter::preamble
