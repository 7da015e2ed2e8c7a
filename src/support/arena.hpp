// Storage that never moves, so references stay good while a pass adds to a module.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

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
  static constexpr size_t kAlignment = 8;
  // Below the size at which malloc turns to mmap, whose fresh pages would fault for each module.
  static constexpr size_t kSmallBlock = size_t{50} << 10;
  // A large module takes huge pages, which halves its page faults.
  static constexpr size_t kHugePage = size_t{2} << 20;
  static constexpr size_t kSmallBlockCount = 2 * kHugePage / kSmallBlock;

  struct Free {
    std::align_val_t alignment;
    void operator()(std::byte* block) const { ::operator delete(block, alignment); }
  };

  [[gnu::noinline]] void add_block(size_t bytes) {
    const bool is_huge = blocks_.size() >= kSmallBlockCount;
    const std::align_val_t alignment{is_huge ? kHugePage : kAlignment};
    left_ = std::max(bytes, is_huge ? kHugePage : kSmallBlock);
    std::unique_ptr<std::byte, Free> block(
        static_cast<std::byte*>(::operator new(left_, alignment)), {alignment});
    next_ = blocks_.emplace_back(std::move(block)).get();
#ifdef MADV_HUGEPAGE
    if (is_huge) madvise(next_, left_, MADV_HUGEPAGE);
#endif
  }

  std::vector<std::unique_ptr<std::byte, Free>> blocks_;
  std::byte* next_ = nullptr;
  size_t left_ = 0;
};

/// An array in an arena, indexed by handles. The null handle gives a default element.
template <class Key, class T, uint32_t kChunk>
class StableVector {
 public:
  explicit StableVector(Arena& arena) {
    items_.reserve(4 * kChunk);
    add(arena);
  }

  T& operator[](Key key) { return *items_[key.index()]; }
  const T& operator[](Key key) const { return *items_[key.index()]; }
  uint32_t size() const { return size_; }

  Key add(Arena& arena) {
    if (size_ % kChunk == 0) [[unlikely]] {
      add_chunk(arena);
    }
    new (items_[size_]) T();
    return Key(size_++);
  }

 private:
  [[gnu::noinline]] void add_chunk(Arena& arena) {
    T* next = arena.allocate<T>(kChunk);
    items_.resize(size_ + kChunk);
    std::generate_n(items_.begin() + size_, kChunk, [&] { return next++; });
  }

  // An address for each element: finding one is the commonest thing that a pass does, and working
  // it out from a chunk's address takes three times the instructions.
  std::vector<T*> items_;
  uint32_t size_ = 0;
};

}  // namespace sinter
