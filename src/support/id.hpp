// Typed 32-bit handles, and the tables that they index.
#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "support/small_vector.hpp"

namespace sinter {

/// Index 0 is the null handle.
template <class Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(uint32_t index) : index_(index) {}

  constexpr uint32_t index() const { return index_; }
  constexpr explicit operator bool() const { return index_ != 0; }
  constexpr auto operator<=>(const Id&) const = default;  // NOLINT(modernize-use-nullptr)

 private:
  uint32_t index_ = 0;
};

/// A dense side table in which every key starts as `T{}`. Writing to a key past the size given may
/// move the entries, so hold no reference across that.
template <class Key, class T>
class IdMap {
 public:
  explicit IdMap(size_t size = 0) : entries_(size) {}

  T& operator[](Key key) {
    if (key.index() >= entries_.size()) [[unlikely]] {
      grow(key.index());
    }
    return entries_[key.index()];
  }

  T get(Key key) const { return key.index() < entries_.size() ? entries_[key.index()] : T{}; }
  bool empty() const { return entries_.empty(); }

 private:
  [[gnu::noinline]] void grow(size_t index) { entries_.resize(index + index / 2 + 16); }

  std::conditional_t<std::is_trivially_destructible_v<T>, SmallVector<T, 1024>, std::vector<T>>
      entries_;
};

template <class Key>
class IdSet {
 public:
  explicit IdSet(size_t size = 0) : members_(size) {}

  bool contains(Key key) const { return members_.get(key) == Member::Yes; }
  void erase(Key key) { members_[key] = Member::No; }

  /// Returns whether `key` is new.
  bool insert(Key key) {
    Member& member = members_[key];
    if (member == Member::Yes) return false;
    member = Member::Yes;
    return true;
  }

 private:
  // Not a char type, whose stores could alias everything.
  enum class Member : uint8_t { No, Yes };

  IdMap<Key, Member> members_;
};

}  // namespace sinter
