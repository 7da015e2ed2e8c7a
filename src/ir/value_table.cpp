#include "ir/value_table.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "ir/module.hpp"

namespace sinter::ir {
namespace {

/// What a bucket can number, and as many values as a module can have.
constexpr uint32_t kMaxEntries = (1U << 24) - 1;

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

/// The first and the last operand count alike, as those of a commutative instruction must.
[[gnu::always_inline]] inline uint32_t hash_of(const InstSpec& spec) {
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  uint64_t state = (uint64_t{static_cast<uint16_t>(spec.op)} << 32 | spec.type.index()) * kOdd;
  const auto mix = [&](uint64_t word) { state = (std::rotl(state, 32) ^ word) * kOdd; };
  if (const size_t count = spec.operands.size(); count != 0) {
    const uint64_t first = spec.operands.front().index();
    const uint64_t last = spec.operands.back().index();
    mix(std::min(first, last) << 24 | std::max(first, last));
    for (size_t i = 2; i < count; ++i) mix(spec.operands[i - 1].index());
  }
  for (const uint32_t literal : spec.literals) mix(literal);
  return static_cast<uint32_t>(state >> 32);
}

uint32_t filter_bit(uint32_t hash) { return 1U << hash % 8; }

}  // namespace

Value ValueTable::find(const Module& module, const InstSpec& spec) const {
  const uint32_t hash = hash_of(spec);
  return may_hold(hash) ? search(module, spec, hash) : Value();
}

void ValueTable::insert(const Module& module, Value value) {
  if (make_room()) add(value, hash_of(module[value].spec()));
}

Value ValueTable::find_or_insert(const Module& module, Value value) {
  const uint32_t hash = hash_of(module[value].spec());
  if (entries_.size() == room_ || (buckets_[hash >> shift_] & filter_bit(hash)) != 0)
    return search_or_add(module, value, hash);
  add(value, hash);
  return {};
}

[[gnu::noinline]] Value ValueTable::search_or_add(const Module& module, Value value,
                                                  uint32_t hash) {
  const Value match = may_hold(hash) ? search(module, module[value].spec(), hash) : Value();
  if (!match && make_room()) add(value, hash);
  return match;
}

inline bool ValueTable::may_hold(uint32_t hash) const {
  return room_ != 0 && (buckets_[hash >> shift_] & filter_bit(hash)) != 0;
}

Value ValueTable::search(const Module& module, const InstSpec& spec, uint32_t hash) const {
  for (Bucket at = buckets_[hash >> shift_]; (at & filter_bit(hash)) != 0;) {
    const Entry& entry = entries_[(at >> 8) - 1];
    if (entry.hash == hash && matches(module, module[entry.value], spec)) return entry.value;
    at = entry.older;
  }
  return {};
}

inline void ValueTable::add(Value value, uint32_t hash) {
  Bucket& bucket = buckets_[hash >> shift_];
  const Bucket older = bucket;
  bucket = static_cast<uint32_t>(entries_.size() + 1) << 8 | (older & 0xFF) | filter_bit(hash);
  entries_.push_within_capacity({value, hash, older});
}

bool ValueTable::make_room() {
  if (entries_.size() == room_) reserve(std::max<size_t>(4 * room_, 1));
  return entries_.size() < room_;
}

void ValueTable::reserve(size_t size) {
  size = std::min<size_t>(size, kMaxEntries);
  if (size <= room_) return;
  buckets_.clear();
  buckets_.resize(std::bit_ceil(std::max<size_t>(2 * size, 256)));
  room_ = std::min<size_t>(buckets_.size() / 2, kMaxEntries);
  shift_ = 32 - std::countr_zero(buckets_.size());
  entries_.reserve(room_);
  const std::span<const Entry> entries = entries_;
  entries_.clear();
  for (const Entry entry : entries) add(entry.value, entry.hash);
}

}  // namespace sinter::ir
