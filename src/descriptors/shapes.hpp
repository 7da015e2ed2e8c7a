// How a variable that holds several descriptors comes apart.
#pragma once

#include <cstdint>

#include "ir/module.hpp"
#include "support/bit_mask.hpp"

namespace sinter::descriptors {

/// A struct of resources, as HLSL has them, is one that is not a buffer. An array of those counts
/// as both kinds.
enum class Aggregate : uint8_t { Array = 1 << 0, Struct = 1 << 1 };
using Aggregates = BitMask<Aggregate>;
inline constexpr Aggregates kAllAggregates = {Aggregate::Array, Aggregate::Struct};

/// The elements or members of `type`. It is 0 unless that is an aggregate of those `kinds`, and
/// has a fixed size.
uint32_t part_count(const ir::Module& module, ir::Value type, Aggregates kinds);

/// Numbers the descriptors in a type from 0, in the order of their declarations. The numbers stop
/// growing at 2^32.
class Numbering {
 public:
  explicit Numbering(const ir::Module& module) : module_(module) {}

  /// How many come before one part of an array or a struct.
  uint64_t before(ir::Value type, uint32_t part);
  uint64_t total(ir::Value type);

 private:
  const ir::Module& module_;
  IdMap<ir::Value, uint64_t> totals_;
};

}  // namespace sinter::descriptors
