#include "ir/value_table.hpp"

#include <algorithm>
#include <bit>

#include "ir/module.hpp"

namespace sinter::ir {
namespace {

// A plain loop: these lists are a word or two long, and std::equal would call memcmp.
template <class T>
bool same(std::span<const T> a, std::span<const T> b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

bool same_decorations(const Module& module, Value a, Value b) {
  for (; a && b && a != b; a = module[a].next, b = module[b].next) {
    if (module[a].op != module[b].op || !same(module[a].operands(), module[b].operands()) ||
        !same(module[a].literals(), module[b].literals())) {
      return false;
    }
  }
  return a == b;
}

bool matches(const Module& module, const Inst& inst, const InstSpec& spec) {
  if (inst.op != spec.op || inst.type != spec.type || inst.flags != spec.flags) return false;
  if (!same(inst.operands(), spec.operands)) {
    const bool swapped = inst.has(Trait::Commutative) && inst.operand(0) == spec.operands[1] &&
                         inst.operand(1) == spec.operands[0];
    if (!swapped) return false;
  }
  // Dead declarations are removed without being forgotten here.
  return same(inst.literals(), spec.literals) && inst.parent &&
         same_decorations(module, inst.decorations, spec.decorations);
}

}  // namespace

Value ValueTable::search(const Module& module, const InstSpec& spec, uint32_t hash) const {
  for (uint32_t at = buckets_[bucket_of(hash)].newest; at != 0;) {
    const Entry& entry = entries_[at - 1];
    if (entry.hash == hash && matches(module, module[entry.value], spec)) return entry.value;
    at = entry.older.newest;
  }
  return {};
}

Value ValueTable::find_or_insert(const Module& module, Value value) {
  const InstSpec spec = module[value].spec();
  const uint32_t code = hash(spec);
  const Value match = find(module, spec, code);
  if (!match) insert(value, code);
  return match;
}

void ValueTable::truncate(size_t size) {
  for (; entries_.size() > size; entries_.pop_back()) {
    buckets_[bucket_of(entries_.back().hash)] = entries_.back().older;
  }
}

void ValueTable::grow() {
  buckets_.assign(std::max<size_t>(256, 4 * buckets_.size()), {});
  entries_.reserve(buckets_.size() / 2);
  shift_ = 32 - static_cast<uint32_t>(std::countr_zero(buckets_.size()));
  uint32_t count = 0;
  for (Entry& entry : entries_) link(entry, ++count);
}

}  // namespace sinter::ir
