#include "layer/emulation/tape.hpp"

namespace sinter::layer {
namespace {

/// Points `items` at a copy that has no gaps.
template <class T>
void pack(Copies& copies, const T*& items, std::uint32_t count, std::uint32_t stride) {
  const auto* bytes = reinterpret_cast<const std::byte*>(items);
  for (T& item : copies.edit(items, 0, count)) {
    item = *reinterpret_cast<const T*>(bytes);
    bytes += stride;
  }
}

}  // namespace

Tape::Tape(const Device& device, const VkCommandBufferBeginInfo& info)
    : device_(device), usage_(info.flags), inherited_(*info.pInheritanceInfo) {
  inherited_.pNext = copy_chain(inherited_.pNext);
  inherited_.framebuffer = {};
  using Rendering = VkCommandBufferInheritanceRenderingInfo;
  if (!is_whole_) return;
  if (inherited_.renderPass) {
    copies_.remove_from_chain(inherited_.pNext, kTypeOf<Rendering>);
  } else if (auto* rendering = copies_.edit_in_chain<Rendering>(inherited_.pNext)) {
    keep(rendering->pColorAttachmentFormats, rendering->colorAttachmentCount);
  }
}

void Tape::add(PFN_vkCmdSetBlendConstants command, const float* values) {
  keep(values, 4);
  add_step([=](VkCommandBuffer commands, DestinationSets&) { command(commands, values); });
}

void Tape::add(PFN_vkCmdDrawMultiEXT command, std::uint32_t count, const VkMultiDrawInfoEXT* draws,
               std::uint32_t instances, std::uint32_t first_instance, std::uint32_t stride) {
  pack(copies_, draws, count, stride);
  add_step([=](VkCommandBuffer commands, DestinationSets&) {
    command(commands, count, draws, instances, first_instance, sizeof *draws);
  });
}

void Tape::add(PFN_vkCmdDrawMultiIndexedEXT command, std::uint32_t count,
               const VkMultiDrawIndexedInfoEXT* draws, std::uint32_t instances,
               std::uint32_t first_instance, std::uint32_t stride,
               const std::int32_t* vertex_offset) {
  pack(copies_, draws, count, stride);
  keep(vertex_offset, 1);
  add_step([=](VkCommandBuffer commands, DestinationSets&) {
    command(commands, count, draws, instances, first_instance, sizeof *draws, vertex_offset);
  });
}

void Tape::play(VkCommandBuffer commands, VkRenderPass render_pass, DestinationSets& sets) const {
  // The render pass that was inherited is compatible, but may have been destroyed.
  VkCommandBufferInheritanceInfo inherited = inherited_;
  inherited.renderPass = render_pass;
  const VkCommandBufferBeginInfo info = {kTypeOf<VkCommandBufferBeginInfo>, nullptr, usage_,
                                         &inherited};
  check(device_.next.BeginCommandBuffer(commands, &info));
  for (const Step& step : steps_) step(commands, sets);
  check(device_.next.EndCommandBuffer(commands));
}

void Tape::keep(const void*& bytes, std::size_t size) {
  const auto* items = static_cast<const std::byte*>(bytes);
  keep(items, size);
  bytes = items;
}

void Tape::keep_members(VkDependencyInfo& info) {
  keep(info.pMemoryBarriers, info.memoryBarrierCount);
  keep(info.pBufferMemoryBarriers, info.bufferMemoryBarrierCount);
  keep(info.pImageMemoryBarriers, info.imageMemoryBarrierCount);
}

void Tape::keep_members(VkPushConstantsInfoKHR& info) {
  hold(info.layout);
  keep(info.pValues, info.size);
}

void Tape::keep_members(VkSampleLocationsInfoEXT& info) {
  keep(info.pSampleLocations, info.sampleLocationsCount);
}

/// The extensions whose structures here have pointers of their own are hidden.
void* Tape::copy_chain(const void* chain) {
  const auto* last = static_cast<const VkBaseInStructure*>(chain);
  if (last == nullptr) return nullptr;
  while (last->pNext != nullptr) last = last->pNext;
  if (!Copies::can_edit(chain, last->sType)) {
    spoil();
    return nullptr;
  }
  copies_.edit_in_chain<VkBaseInStructure>(chain, last->sType);
  return const_cast<void*>(chain);
}

void Tape::hold(VkPipelineLayout layout) {
  auto record = device_.objects.pipeline_layouts.find(layout);
  if (layouts_.empty() || layouts_.back() != record) layouts_.push_back(std::move(record));
}

}  // namespace sinter::layer
