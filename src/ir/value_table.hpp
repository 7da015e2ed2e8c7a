// A set of instructions by content. It interns types and constants, and numbers values for CSE.
#pragma once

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

}  // namespace sinter::ir
