// A set of instructions by content. It interns types and constants, and numbers values for CSE.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/inst.hpp"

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
  size_t size() const { return size_; }
  void truncate(size_t size);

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
  bool may_hold(uint32_t hash) const;
  void add(Value value, uint32_t hash);
  void grow();

  /// The first `size_` are in use.
  std::vector<Entry> entries_;
  uint32_t size_ = 0;
  std::vector<Bucket> buckets_;
  uint32_t shift_ = 0;
};

}  // namespace sinter::ir
