// A set of instructions by content. It interns types and constants, and numbers values for CSE.
#pragma once

#include <cstdint>

#include "ir/inst.hpp"
#include "support/small_vector.hpp"

namespace sinter::ir {

class Module;

/// The order of commutative operands does not count.
class ValueTable {
 public:
  /// Returns the instruction equal to `spec`, which need not be inserted anywhere, or null.
  Value find(const Module& module, const InstSpec& spec) const;
  /// Hides any equal instruction that was inserted before.
  void insert(const Module& module, Value value);
  /// Returns an instruction equal to `value`, or else inserts `value` and returns null.
  Value find_or_insert(const Module& module, Value value);

  /// Scopes: `truncate(size())`, called later, forgets whatever was inserted in between.
  size_t size() const { return entries_.size(); }
  void truncate(size_t size) {
    for (; entries_.size() > size; entries_.pop_back())
      buckets_[entries_.back().hash >> shift_] = entries_.back().older;
  }
  /// Makes room for `size` entries in one step.
  void reserve(size_t size);

 private:
  /// Above: the number of its newest entry, counting from 1. In the low byte: a bit for the hash of
  /// each entry. Most searches find nothing, and end on that one test.
  using Bucket = uint32_t;

  struct Entry {
    Value value;
    uint32_t hash;
    /// Its bucket before it was inserted.
    Bucket older;
  };

  Value search(const Module& module, const InstSpec& spec, uint32_t hash) const;
  Value search_or_add(const Module& module, Value value, uint32_t hash);
  bool may_hold(uint32_t hash) const;
  bool make_room();
  void add(Value value, uint32_t hash);

  SmallVector<Entry, 128 * sizeof(Entry)> entries_;
  /// At least twice as many as `room_`, and a power of two.
  SmallVector<Bucket, 256 * sizeof(Bucket)> buckets_;
  size_t room_ = 0;
  size_t shift_ = 0;
};

}  // namespace sinter::ir
