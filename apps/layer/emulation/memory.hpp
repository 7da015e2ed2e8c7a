// Device memory for the layer's own buffers and images.
//
// A device may allow as few as 4,096 allocations, and they are the program's. So objects of one
// size share them, in slabs. Each slab is twice as large as the last, and goes with its last piece.
#pragma once

#include <map>
#include <mutex>
#include <tuple>

#include "layer/objects.hpp"

namespace sinter::layer {

struct Device;
struct Slab;

/// One object's memory.
class Piece {
 public:
  /// Takes a spare piece of the slab, while no other thread can.
  explicit Piece(std::shared_ptr<Slab> slab);
  Piece(const Piece&) = delete;
  Piece& operator=(const Piece&) = delete;
  ~Piece();

  VkDeviceMemory memory() const;
  VkDeviceSize offset() const { return offset_; }
  /// Only for a buffer.
  std::byte* mapped() const;

 private:
  std::shared_ptr<Slab> slab_;
  VkDeviceSize offset_;
};

/// Any thread may use it.
class Slabs {
 public:
  /// These give an object memory and bind it. A buffer's is coherent with the host.
  std::unique_ptr<Piece> bind_buffer(const Device& device, VkBuffer buffer);
  std::unique_ptr<Piece> bind_image(const Device& device, VkImage image);

 private:
  /// The properties, memory types and size of a piece. The first keeps buffers apart from images.
  using Kind = std::tuple<VkMemoryPropertyFlags, std::uint32_t, VkDeviceSize>;

  std::unique_ptr<Piece> take(const Device& device, const VkMemoryRequirements& needs,
                              VkMemoryPropertyFlags wanted);

  std::mutex mutex_;
  std::map<Kind, std::vector<std::weak_ptr<Slab>>> slabs_;
};

}  // namespace sinter::layer
