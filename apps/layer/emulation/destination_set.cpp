#include "layer/emulation/destination_set.hpp"

namespace sinter::layer {
namespace {

constexpr std::uint32_t kSetsPerPool = 64;
/// Of one type, unless one set needs more.
constexpr std::uint32_t kDescriptorsPerPool = 4096;
/// The most descriptors that an immutable sampler may take, as it does with YCbCr conversion.
constexpr std::uint32_t kMostPlanes = 4;

constexpr std::uint32_t kConstantsPerBuffer = 64;
/// No device asks for uniform buffers to be aligned further apart.
constexpr VkDeviceSize kConstantsStride = 256;

}  // namespace

bool Pools::Room::take(const Room& part) {
  const auto fits = [&](const auto& each) {
    return descriptors.contains(each.first) && descriptors.at(each.first) >= each.second;
  };
  if (sets < part.sets || inline_blocks < part.inline_blocks ||
      !std::ranges::all_of(part.descriptors, fits)) {
    return false;
  }
  sets -= part.sets;
  inline_blocks -= part.inline_blocks;
  for (const auto& [type, count] : part.descriptors) descriptors[type] -= count;
  return true;
}

VkDescriptorSet Pools::allocate(const Twin& twin, std::uint32_t variable_count) {
  const VkDescriptorSetLayout layout = twin.set_layout.get();
  const VkDescriptorSetVariableDescriptorCountAllocateInfo counted = {
      kTypeOf<VkDescriptorSetVariableDescriptorCountAllocateInfo>, nullptr, 1, &variable_count};
  VkDescriptorSetAllocateInfo info = {
      kTypeOf<VkDescriptorSetAllocateInfo>, nullptr, {}, 1, &layout};
  Room needed = {.sets = 1};
  for (const SetLayout::Binding& binding : twin.whole.bindings) {
    if (binding.has_variable_count()) info.pNext = &counted;
    const std::uint32_t count = binding.has_variable_count() ? variable_count : binding.count;
    needed.descriptors[binding.type] +=
        std::max(count, 1U) * (binding.immutable_samplers.empty() ? 1 : kMostPlanes);
    if (binding.type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) ++needed.inline_blocks;
  }
  for (;; ++current_) {
    if (current_ == pools_.size()) add_pool(needed);
    if (pools_[current_].spare.take(needed)) break;
  }
  info.descriptorPool = pools_[current_].object.get();
  VkDescriptorSet set{};
  check(device_.next.AllocateDescriptorSets(device_.handle, &info, &set));
  return set;
}

/// It also has what the one before has, since layouts tend to take turns.
void Pools::add_pool(const Room& needed) {
  Room size = pools_.empty() ? Room{.sets = kSetsPerPool} : pools_.back().size;
  size.inline_blocks = std::max(size.inline_blocks, needed.inline_blocks * kSetsPerPool);
  for (const auto& [type, count] : needed.descriptors) {
    const std::uint32_t sets = std::clamp(kDescriptorsPerPool / count, 1U, kSetsPerPool);
    size.descriptors[type] = std::max(size.descriptors[type], count * sets);
  }
  std::vector<VkDescriptorPoolSize> sizes;
  for (const auto& [type, count] : size.descriptors) sizes.push_back({type, count});
  const VkDescriptorPoolInlineUniformBlockCreateInfo blocks = {
      kTypeOf<VkDescriptorPoolInlineUniformBlockCreateInfo>, nullptr, size.inline_blocks};
  const VkDescriptorPoolCreateInfo info = {.sType = kTypeOf<VkDescriptorPoolCreateInfo>,
                                           .pNext = size.inline_blocks != 0 ? &blocks : nullptr,
                                           .flags = flags_,
                                           .maxSets = size.sets,
                                           .poolSizeCount = count_of(sizes),
                                           .pPoolSizes = sizes.data()};
  Owned<VkDescriptorPool> pool(device_.handle, device_.next.CreateDescriptorPool,
                               device_.next.DestroyDescriptorPool, info);
  pools_.push_back({std::move(pool), size, size});
}

void Pools::recycle() {
  for (Pool& pool : pools_) {
    if (pool.spare.sets == pool.size.sets) continue;
    device_.next.ResetDescriptorPool(device_.handle, pool.object.get(), 0);
    pool.spare = pool.size;
  }
  current_ = 0;
}

void DestinationSets::set_attachments(std::vector<VkDescriptorImageInfo> attachments) {
  attachments_ = std::move(attachments);
  last_set_ = {};
}

VkDescriptorSet DestinationSets::set_with(const Contents& contents) {
  const Contents& last = last_contents_;
  if (!last_set_ || contents.twin->host_may_change || last.host != contents.host ||
      last.constants != contents.constants ||
      last.twin->gap.binding != contents.twin->gap.binding ||
      last.twin->whole != contents.twin->whole) {
    last_set_ = make(contents);
    last_contents_ = contents;
  }
  return last_set_;
}

VkDescriptorSet DestinationSets::make(const Contents& contents) {
  const Twin& twin = *contents.twin;
  const auto found = device_.emulation.unusual_sets.find(contents.host);
  const SetOrigin origin = found ? *found : SetOrigin();
  const bool is_after_bind = origin.log != nullptr || twin.whole.is_updated_after_bind();
  const VkDescriptorSet set =
      (is_after_bind ? after_bind_pools_ : plain_pools_).allocate(twin, origin.variable_count);

  std::vector<VkWriteDescriptorSet> writes;
  const auto write = [&](std::uint32_t binding, VkDescriptorType type) -> VkWriteDescriptorSet& {
    return writes.emplace_back(
        VkWriteDescriptorSet{kTypeOf<VkWriteDescriptorSet>, nullptr, set, binding, 0, 1, type});
  };
  for (std::uint32_t i = 0; i < std::min(count_of(attachments_), twin.attachment_count); ++i) {
    if (!attachments_[i].imageView) continue;
    write(twin.gap.binding + i, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT).pImageInfo = &attachments_[i];
  }
  VkDescriptorBufferInfo range;
  if (contents.constants) {
    range = store(*contents.constants);
    write(twin.constants_binding(), VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER).pBufferInfo = &range;
  }
  const std::vector<VkCopyDescriptorSet> copies = copy_host(contents, set, origin);
  device_.next.UpdateDescriptorSets(device_.handle, count_of(writes), writes.data(),
                                    count_of(copies), copies.data());
  return set;
}

/// Returns the copies to make now: a descriptor that the command buffer uses cannot change once it
/// is bound, unless its binding says so. Vulkan allows copying one that is unset or out of date.
std::vector<VkCopyDescriptorSet> DestinationSets::copy_host(const Contents& contents,
                                                            VkDescriptorSet set,
                                                            const SetOrigin& origin) {
  std::vector<VkCopyDescriptorSet> copies;
  if (!contents.host) return copies;
  std::vector<VkCopyDescriptorSet> late;
  for (const SetLayout::Binding& binding : contents.twin->host.bindings) {
    const std::uint32_t count =
        binding.has_variable_count() ? origin.variable_count : binding.count;
    const bool is_fixed =
        binding.type == VK_DESCRIPTOR_TYPE_SAMPLER && !binding.immutable_samplers.empty();
    if (count == 0 || is_fixed) continue;
    (binding.is_updated_after_bind() ? late : copies)
        .push_back({kTypeOf<VkCopyDescriptorSet>, nullptr, contents.host, binding.binding, 0, set,
                    contents.twin->gap.moved(binding.binding), 0, count});
  }
  if (!late.empty())
    late_copies_.push_back(std::make_shared<LateCopy>(std::move(late), origin.log));
  return copies;
}

void DestinationSets::include(const DestinationSets& other) {
  late_copies_.insert(late_copies_.end(), other.late_copies_.begin(), other.late_copies_.end());
}

void DestinationSets::prepare_submission() const {
  for (const auto& copy : late_copies_) copy->update(device_);
}

void DestinationSets::recycle() {
  plain_pools_.recycle();
  after_bind_pools_.recycle();
  set_attachments({});
  last_contents_ = {};
  late_copies_.clear();
  stored_constants_ = 0;
}

VkDescriptorBufferInfo DestinationSets::store(const BlendConstants& constants) {
  if (stored_constants_ == buffers_.size() * kConstantsPerBuffer) buffers_.push_back(make_buffer());
  const ConstantBuffer& buffer = buffers_[stored_constants_ / kConstantsPerBuffer];
  const VkDeviceSize offset = stored_constants_++ % kConstantsPerBuffer * kConstantsStride;
  std::ranges::copy(constants, buffer.memory->mapped() + offset);
  return {buffer.buffer.get(), offset, constants.size()};
}

DestinationSets::ConstantBuffer DestinationSets::make_buffer() const {
  const DeviceFunctions& next = device_.next;
  ConstantBuffer made;
  made.buffer = {device_.handle, next.CreateBuffer, next.DestroyBuffer,
                 VkBufferCreateInfo{.sType = kTypeOf<VkBufferCreateInfo>,
                                    .size = kConstantsPerBuffer * kConstantsStride,
                                    .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT}};
  made.memory = device_.emulation.slabs.bind_buffer(device_, made.buffer.get());
  return made;
}

}  // namespace sinter::layer
