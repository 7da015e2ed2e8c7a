#include "layer/emulation/memory.hpp"

#include "layer/context.hpp"

namespace sinter::layer {

struct Slab {
  Owned<VkDeviceMemory> memory;
  std::byte* mapped = nullptr;
  std::mutex mutex;
  std::vector<VkDeviceSize> spare_offsets;
};

namespace {

/// Unless one piece needs more.
constexpr VkDeviceSize kMostSlabBytes = 16 << 20;

/// Vulkan promises a buffer a type that is coherent with the host, and an image a local one.
std::uint32_t choose_memory_type(const Device& device, std::uint32_t types,
                                 VkMemoryPropertyFlags wanted) {
  VkPhysicalDeviceMemoryProperties memory;
  device.instance->next.GetPhysicalDeviceMemoryProperties(device.physical, &memory);
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((types >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
      return type;
    }
  }
  throw CallFailed{VK_ERROR_OUT_OF_DEVICE_MEMORY};
}

}  // namespace

Piece::Piece(std::shared_ptr<Slab> slab)
    : slab_(std::move(slab)), offset_(slab_->spare_offsets.back()) {
  slab_->spare_offsets.pop_back();
}

Piece::~Piece() {
  const std::lock_guard lock(slab_->mutex);
  slab_->spare_offsets.push_back(offset_);
}

VkDeviceMemory Piece::memory() const { return slab_->memory.get(); }

std::byte* Piece::mapped() const { return slab_->mapped + offset_; }

std::unique_ptr<Piece> Slabs::bind_buffer(const Device& device, VkBuffer buffer) {
  VkMemoryRequirements needs;
  device.next.GetBufferMemoryRequirements(device.handle, buffer, &needs);
  auto piece = take(device, needs,
                    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(device.next.BindBufferMemory(device.handle, buffer, piece->memory(), piece->offset()));
  return piece;
}

std::unique_ptr<Piece> Slabs::bind_image(const Device& device, VkImage image) {
  VkMemoryRequirements needs;
  device.next.GetImageMemoryRequirements(device.handle, image, &needs);
  auto piece = take(device, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(device.next.BindImageMemory(device.handle, image, piece->memory(), piece->offset()));
  return piece;
}

std::unique_ptr<Piece> Slabs::take(const Device& device, const VkMemoryRequirements& needs,
                                   VkMemoryPropertyFlags wanted) {
  const VkDeviceSize size = (needs.size + needs.alignment - 1) / needs.alignment * needs.alignment;
  const std::lock_guard lock(mutex_);
  std::vector<std::weak_ptr<Slab>>& slabs = slabs_[{wanted, needs.memoryTypeBits, size}];
  std::erase_if(slabs, [](const std::weak_ptr<Slab>& slab) { return slab.expired(); });
  VkDeviceSize bytes = size;
  for (const std::weak_ptr<Slab>& each : slabs) {
    if (2 * bytes <= kMostSlabBytes) bytes *= 2;
    const std::shared_ptr<Slab> slab = each.lock();
    if (!slab) continue;
    const std::lock_guard slab_lock(slab->mutex);
    if (!slab->spare_offsets.empty()) return std::make_unique<Piece>(slab);
  }

  const auto slab = std::make_shared<Slab>();
  slab->memory = {device.handle, device.next.AllocateMemory, device.next.FreeMemory,
                  VkMemoryAllocateInfo{kTypeOf<VkMemoryAllocateInfo>, nullptr, bytes,
                                       choose_memory_type(device, needs.memoryTypeBits, wanted)}};
  if ((wanted & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0) {
    void* mapped = nullptr;
    check(device.next.MapMemory(device.handle, slab->memory.get(), 0, VK_WHOLE_SIZE, 0, &mapped));
    slab->mapped = static_cast<std::byte*>(mapped);
  }
  for (VkDeviceSize offset = 0; offset < bytes; offset += size) {
    slab->spare_offsets.push_back(offset);
  }
  slabs.push_back(slab);
  return std::make_unique<Piece>(slab);
}

}  // namespace sinter::layer
