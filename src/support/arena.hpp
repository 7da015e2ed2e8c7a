// Storage that never moves, so references stay good while a pass adds to a module.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/blocks.hpp"
#include "support/small_vector.hpp"

namespace sinter {

/// Hands out uninitialised memory, all freed together.
class Arena {
 public:
  template <class T>
  T* allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    if constexpr (alignof(T) > kAlignment) {
      size_t room = count * sizeof(T) + alignof(T);
      void* start = allocate<std::byte>(room);
      return static_cast<T*>(std::align(alignof(T), count * sizeof(T), start, room));
    }
    const size_t bytes = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);
    if (bytes > left_) [[unlikely]] {
      add_block(bytes);
    }
    T* result = reinterpret_cast<T*>(next_);
    next_ += bytes;
    left_ -= bytes;
    return result;
  }

  template <class T>
  T* copy(const T* first, size_t count) {
    T* result = allocate<T>(count);
    std::copy_n(first, count, result);
    return result;
  }

 private:
  struct Free {
    size_t bytes;
    void operator()(void* block) const { free_block(block, bytes); }
  };
  using Block = std::unique_ptr<void, Free>;

  static constexpr size_t kAlignment = 8;
  static constexpr size_t kFirstBlock = size_t{48} << 10;
  static constexpr size_t kLargestBlock = size_t{16} << 20;

  // Each block is larger than all before it. An allocator that has seen one large block keeps that
  // much for the next module, where it would give many small ones back, to fault in again.
  [[gnu::noinline]] void add_block(size_t bytes) {
    left_ = std::max(bytes, std::clamp(2 * total_, kFirstBlock, kLargestBlock));
    total_ += left_;
    Block block(allocate_block(left_), {left_});
    next_ = static_cast<std::byte*>(blocks_.emplace_back(std::move(block)).get());
  }

  std::vector<Block> blocks_;
  std::byte* next_ = nullptr;
  size_t left_ = 0;
  size_t total_ = 0;
};

/// An array in an arena, indexed by handles. The null handle gives a default element.
template <class Key, class T, uint32_t kChunk>
class StableVector {
 public:
  explicit StableVector(Arena& arena) { add(arena); }

  T& operator[](Key key) { return *items_[key.index()]; }
  const T& operator[](Key key) const { return *items_[key.index()]; }
  uint32_t size() const { return static_cast<uint32_t>(size_); }
  void reserve(size_t size) { items_.reserve(size + kChunk); }

  template <class... Arguments>
  Key add(Arena& arena, const Arguments&... arguments) {
    if (size_ == items_.size()) [[unlikely]] {
      add_chunk(arena);
    }
    new (items_[size_]) T(arguments...);
    return Key(static_cast<uint32_t>(size_++));
  }

 private:
  [[gnu::noinline]] void add_chunk(Arena& arena) {
    T* next = arena.allocate<T>(kChunk);
    std::generate_n(items_.extend(kChunk), kChunk, [&] { return next++; });
  }

  // An address for each element: finding one is the commonest thing that a pass does, and working
  // it out from a chunk's address takes three times the instructions.
  SmallVector<T*, 4 * kChunk * sizeof(T*)> items_;
  size_t size_ = 0;
};

}  // namespace sinter
