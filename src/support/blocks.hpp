// Memory for tables that may be large.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sinter {

/// From `operator new`, and uninitialised. A block of megabytes lies on huge pages where the system
/// has them, since faulting in small ones takes a fifth of the time of a large module.
void* allocate_block(size_t bytes);
/// With the size that it was allocated with.
void free_block(void* block, size_t bytes) noexcept;

/// Asks the cache for what lies `offset` bytes from `address`, which may be nothing.
inline void prefetch_near([[maybe_unused]] const void* address, [[maybe_unused]] ptrdiff_t offset) {
#ifdef __GNUC__
  const uintptr_t wanted = reinterpret_cast<uintptr_t>(address) + static_cast<uintptr_t>(offset);
  __builtin_prefetch(reinterpret_cast<const void*>(wanted));  // NOLINT(performance-no-int-to-ptr)
#endif
}

}  // namespace sinter
