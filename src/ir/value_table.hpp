// A set of instructions by content. It interns types and constants, and numbers values for CSE.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "ir/inst.hpp"

namespace sinter::ir {

class Module;

class ValueTable {
 public:
  /// The order of commutative operands does not count.
  static uint32_t hash(const InstSpec& spec);

  /// Returns the instruction equal to `spec`, which need not be inserted anywhere, or null.
  Value find(const Module& module, const InstSpec& spec, uint32_t hash) const;
  Value find(const Module& module, const InstSpec& spec) const {
    return find(module, spec, hash(spec));
  }
  void insert(Value value, uint32_t hash);

  /// Scopes: `truncate(size())`, called later, forgets whatever was inserted in between.
  size_t size() const { return entries_.size(); }
  void truncate(size_t size);

 private:
  struct Entry {
    Value value;
    uint32_t hash;
    /// One more than the index of the older entry in the same bucket.
    uint32_t older;
  };

  uint32_t bucket_of(uint32_t hash) const { return hash >> shift_; }
  void grow();

  std::vector<Entry> entries_;
  std::vector<uint32_t> buckets_;
  uint32_t shift_ = 0;
};

inline uint32_t ValueTable::hash(const InstSpec& spec) {
  uint64_t state = uint64_t{static_cast<uint16_t>(spec.op)} << 32 | spec.type.index();
  const auto mix = [&](uint32_t word) {
    state = (std::rotl(state, 23) ^ word) * 0x9E3779B97F4A7C15;
  };
  if (grammar::has(spec.op, Trait::Commutative)) {
    mix(std::min(spec.operands[0], spec.operands[1]).index());
    mix(std::max(spec.operands[0], spec.operands[1]).index());
  } else {
    for (const Value operand : spec.operands) mix(operand.index());
  }
  for (const uint32_t literal : spec.literals) mix(literal);
  mix(spec.flags.bits());
  return static_cast<uint32_t>(state >> 32);
}

inline void ValueTable::insert(Value value, uint32_t hash) {
  if (2 * entries_.size() >= buckets_.size()) grow();
  uint32_t& bucket = buckets_[bucket_of(hash)];
  entries_.push_back({value, hash, bucket});
  bucket = static_cast<uint32_t>(entries_.size());
}

}  // namespace sinter::ir
