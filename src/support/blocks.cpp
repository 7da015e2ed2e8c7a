#include "support/blocks.hpp"

#include <cstdint>
#include <new>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace sinter {

#ifdef MADV_HUGEPAGE

namespace {
constexpr size_t kHugePage = size_t{2} << 20;
}  // namespace

// It aligns by hand, and keeps the true start just before the block. What glibc aligns, it maps
// afresh for each module, rather than use the same pages again.
void* allocate_block(size_t bytes) {
  if (bytes < kHugePage) return ::operator new(bytes);
  const size_t rounded = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  auto* const start = static_cast<std::byte*>(::operator new(rounded + kHugePage));
  std::byte* const block = start + (kHugePage - reinterpret_cast<uintptr_t>(start) % kHugePage);
  reinterpret_cast<void**>(block)[-1] = start;
  madvise(block, rounded, MADV_HUGEPAGE);
  return block;
}

void free_block(void* block, size_t bytes) noexcept {
  ::operator delete(bytes < kHugePage ? block : static_cast<void**>(block)[-1]);
}

#else

void* allocate_block(size_t bytes) { return ::operator new(bytes); }
void free_block(void* block, size_t /*bytes*/) noexcept { ::operator delete(block); }

#endif

}  // namespace sinter
