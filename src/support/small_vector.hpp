#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "support/blocks.hpp"

namespace sinter {

/// A vector of plain data whose first `kBytes` lie within it. A pass sets up a dozen tables, and
/// for a typical shader allocating them would cost more than using them.
template <class T, size_t kBytes = 256>
class SmallVector {
  static_assert(std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>);
  static_assert(alignof(T) <= alignof(std::max_align_t));

 public:
  using value_type = T;  // NOLINT(readability-identifier-naming)

  // Not defaulted, or `SmallVector{}` would clear the storage.
  SmallVector() {}  // NOLINT(modernize-use-equals-default)
  explicit SmallVector(size_t size) { resize(size); }
  explicit SmallVector(std::span<const T> items) { append(items); }
  /// With the same capacity.
  SmallVector(const SmallVector& other) {
    reserve(other.capacity_);
    append(other);
  }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  SmallVector& operator=(SmallVector other) noexcept {
    release();
    take(other);
    return *this;
  }
  ~SmallVector() { release(); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](size_t index) {
    assert(index < size_);
    return data_[index];
  }
  const T& operator[](size_t index) const {
    assert(index < size_);
    return data_[index];
  }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }

  T& push_back(T item) { return *new (extend(1)) T(item); }
  void push_within_capacity(T item) {
    assert(size_ < capacity_);
    new (data_ + size_++) T(item);
  }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }
  /// They must lie elsewhere.
  void append(std::span<const T> items) {
    std::uninitialized_copy_n(items.data(), items.size(), extend(items.size()));
  }
  /// Adds `count` elements for the caller to set.
  T* extend(size_t count) {
    reserve(size_ + count);
    size_ += count;
    return data_ + (size_ - count);
  }
  void resize(size_t size) {
    if (size > size_) {
      const size_t added = size - size_;
      if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        std::memset(extend(added), 0, added * sizeof(T));
      } else {
        std::uninitialized_value_construct_n(extend(added), added);
      }
    }
    size_ = size;
  }
  void reserve(size_t capacity) {
    if (capacity > capacity_) [[unlikely]] {
      grow(capacity);
    }
  }

 private:
  static constexpr size_t kInline = kBytes / sizeof(T);

  T* own_data() { return reinterpret_cast<T*>(own_); }

  [[gnu::noinline]] void grow(size_t needed) {
    // Few steps while it is small, and little waste once it is large.
    const size_t capacity = std::max(needed, capacity_ * (capacity_ < 4096 ? 4 : 2));
    T* larger = static_cast<T*>(allocate_block(capacity * sizeof(T)));
    std::memcpy(static_cast<void*>(larger), data_, size_ * sizeof(T));
    release();
    data_ = larger;
    capacity_ = capacity;
  }

  void release() {
    if (data_ != own_data()) free_block(data_, capacity_ * sizeof(T));
  }

  void take(SmallVector& other) {
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, kInline);
    data_ = std::exchange(other.data_, other.own_data());
    if (data_ != other.own_data()) return;
    data_ = own_data();
    std::memcpy(own_, other.own_, size_ * sizeof(T));
  }

  T* data_ = own_data();
  // Not 32 bits wide, or storing a word of the data might change them.
  size_t size_ = 0;
  size_t capacity_ = kInline;
  alignas(T) std::byte own_[kBytes];
};

}  // namespace sinter
