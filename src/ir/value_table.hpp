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
  /// The first and the last operand count alike, as those of a commutative instruction must.
  static uint32_t hash(const InstSpec& spec);

  /// Returns the instruction equal to `spec`, which need not be inserted anywhere, or null.
  Value find(const Module& module, const InstSpec& spec, uint32_t hash) const {
    return may_hold(hash) ? search(module, spec, hash) : Value();
  }
  Value find(const Module& module, const InstSpec& spec) const {
    return find(module, spec, hash(spec));
  }
  void insert(Value value, uint32_t hash);
  /// Returns an instruction equal to `value`, or else inserts `value` and returns null.
  Value find_or_insert(const Module& module, Value value);

  /// Scopes: `truncate(size())`, called later, forgets whatever was inserted in between.
  size_t size() const { return entries_.size(); }
  void truncate(size_t size);

 private:
  struct Bucket {
    /// One more than the index of its newest entry. No module has more values than fit.
    uint32_t newest : 24;
    /// A bit for the hash of each entry. Most searches find nothing, and end on this one test.
    uint32_t filter : 8;
  };
  struct Entry {
    Value value;
    uint32_t hash;
    /// Its bucket before it was inserted.
    Bucket older;
  };

  uint32_t bucket_of(uint32_t hash) const { return hash >> shift_; }
  static uint32_t filter_bit(uint32_t hash) { return 1U << hash % 8; }
  bool may_hold(uint32_t hash) const {
    return !buckets_.empty() && (buckets_[bucket_of(hash)].filter & filter_bit(hash)) != 0;
  }
  Value search(const Module& module, const InstSpec& spec, uint32_t hash) const;
  /// Makes the entry with this number, counting from 1, the newest of its bucket.
  void link(Entry& entry, size_t number) {
    Bucket& bucket = buckets_[bucket_of(entry.hash)];
    entry.older = bucket;
    bucket = {static_cast<uint32_t>(number) & 0xFFFFFF,
              (entry.older.filter | filter_bit(entry.hash)) & 0xFF};
  }
  void grow();

  std::vector<Entry> entries_;
  std::vector<Bucket> buckets_;
  uint32_t shift_ = 0;
};

inline uint32_t ValueTable::hash(const InstSpec& spec) {
  uint64_t state = uint64_t{static_cast<uint16_t>(spec.op)} << 32 | spec.type.index();
  const auto mix = [&](uint32_t word) {
    state = (std::rotl(state, 23) ^ word) * 0x9E3779B97F4A7C15;
  };
  if (const size_t count = spec.operands.size(); count != 0) {
    const uint32_t first = spec.operands.front().index();
    const uint32_t last = spec.operands.back().index();
    mix(std::min(first, last));
    mix(std::max(first, last));
    for (size_t i = 2; i < count; ++i) mix(spec.operands[i - 1].index());
  }
  for (const uint32_t literal : spec.literals) mix(literal);
  mix(spec.flags.bits());
  return static_cast<uint32_t>(state >> 32);
}

inline void ValueTable::insert(Value value, uint32_t hash) {
  if (2 * entries_.size() >= buckets_.size()) grow();
  entries_.push_back({value, hash, {}});
  link(entries_.back(), entries_.size());
}

}  // namespace sinter::ir
