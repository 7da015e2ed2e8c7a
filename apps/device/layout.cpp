#include "device/layout.hpp"

#include <algorithm>
#include <utility>

namespace sinter::device {

VkExtent3D ImageShape::level_extent(std::uint32_t level) const {
  const auto shrink = [&](std::uint32_t size) { return std::max(size >> level, 1U); };
  return {shrink(extent.width), shrink(extent.height), shrink(extent.depth)};
}

std::uint32_t ImageShape::level_texels(std::uint32_t level) const {
  const VkExtent3D size = level_extent(level);
  return size.width * size.height * size.depth * layers;
}

std::uint32_t ImageShape::texels() const {
  std::uint32_t total = 0;
  for (std::uint32_t level = 0; level < levels; ++level) total += level_texels(level);
  return total;
}

const Descriptor* Layout::find(std::uint32_t set, std::uint32_t binding) const {
  for (const Descriptor& descriptor : descriptors) {
    if (descriptor.set == set && descriptor.binding == binding) return &descriptor;
  }
  return nullptr;
}

Descriptor* Layout::find(std::uint32_t set, std::uint32_t binding) {
  return const_cast<Descriptor*>(std::as_const(*this).find(set, binding));
}

}  // namespace sinter::device
