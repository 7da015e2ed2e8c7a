// Storage that never moves, so references stay good while a pass adds to a module.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

namespace sinter {

/// Hands out uninitialised memory, all freed together.
class Arena {
 public:
  template <class T>
  T* allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    const size_t bytes = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);
    if (bytes > left_) [[unlikely]] {
      add_block(bytes);
    }
    T* result = reinterpret_cast<T*>(next_);
    next_ += bytes;
    left_ -= bytes;
    return result;
  }

 private:
  static constexpr size_t kAlignment = 8;
  // Below the size at which malloc turns to mmap, whose fresh pages would fault for each module.
  static constexpr size_t kBlockBytes = size_t{48} << 10;

  [[gnu::noinline]] void add_block(size_t bytes) {
    left_ = std::max(bytes, kBlockBytes);
    next_ = blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(left_)).get();
  }

  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  std::byte* next_ = nullptr;
  size_t left_ = 0;
};

/// An array in an arena, indexed by handles. The null handle gives a default element.
template <class Key, class T, uint32_t kChunk>
class StableVector {
 public:
  explicit StableVector(Arena& arena) {
    chunks_.reserve(16);
    add(arena);
  }

  T& operator[](Key key) { return chunks_[key.index() / kChunk][key.index() % kChunk]; }
  const T& operator[](Key key) const { return chunks_[key.index() / kChunk][key.index() % kChunk]; }
  uint32_t size() const { return size_; }

  Key add(Arena& arena) {
    if (size_ % kChunk == 0) [[unlikely]] {
      chunks_.push_back(arena.allocate<T>(kChunk));
    }
    new (chunks_.back() + size_ % kChunk) T();
    return Key(size_++);
  }

 private:
  std::vector<T*> chunks_;
  uint32_t size_ = 0;
};

}  // namespace sinter
