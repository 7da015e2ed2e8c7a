#include "layer/emulation/destination_layout.hpp"

#include "layer/context.hpp"

namespace sinter::layer {
namespace {

struct DescriptorLimit {
  std::uint32_t for_stage;
  std::uint32_t for_all;
};

/// How many more descriptors of these types the fragment stage may have. Sets that may be updated
/// after binding count only towards `after_bind`, which holds if there is one.
std::uint32_t spare_descriptors(const Layout& layout, std::initializer_list<VkDescriptorType> types,
                                DescriptorLimit plain, DescriptorLimit after_bind) {
  const auto take = [&](DescriptorLimit& limit, const SetLayout& set) {
    limit.for_stage -= std::min(limit.for_stage, set.count(types, VK_SHADER_STAGE_FRAGMENT_BIT));
    limit.for_all -= std::min(limit.for_all, set.count(types, VK_SHADER_STAGE_ALL));
  };
  bool has_after_bind = false;
  for (const auto& set : layout.sets) {
    take(after_bind, *set);
    if (!set->is_updated_after_bind()) take(plain, *set);
    has_after_bind |= set->is_updated_after_bind();
  }
  if (!has_after_bind) after_bind = plain;
  return std::min({plain.for_stage, plain.for_all, after_bind.for_stage, after_bind.for_all});
}

/// Colour attachments count as resources too, and a layout may serve pipelines with any number.
std::uint32_t spare_resources(const Emulation& emulation, const Layout& layout) {
  constexpr std::uint32_t kNoLimit = ~0U;
  const std::uint32_t spare = spare_descriptors(
      layout,
      {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
       VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
       VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
       VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
       VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT},
      {emulation.limits.maxPerStageResources, kNoLimit},
      {emulation.indexing_limits.maxPerStageUpdateAfterBindResources, kNoLimit});
  return spare - std::min(spare, state::kMaxAttachments);
}

void measure_room(const Emulation& emulation, const Layout& layout, Twin& twin) {
  const VkPhysicalDeviceLimits& limits = emulation.limits;
  const VkPhysicalDeviceDescriptorIndexingProperties& indexing = emulation.indexing_limits;
  twin.attachment_count = std::min(
      state::kMaxAttachments,
      spare_descriptors(
          layout, {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT},
          {limits.maxPerStageDescriptorInputAttachments, limits.maxDescriptorSetInputAttachments},
          {indexing.maxPerStageDescriptorUpdateAfterBindInputAttachments,
           indexing.maxDescriptorSetUpdateAfterBindInputAttachments}));
  twin.has_constants =
      spare_descriptors(
          layout, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC},
          {limits.maxPerStageDescriptorUniformBuffers, limits.maxDescriptorSetUniformBuffers},
          {indexing.maxPerStageDescriptorUpdateAfterBindUniformBuffers,
           indexing.maxDescriptorSetUpdateAfterBindUniformBuffers}) != 0;
  // The constants are of no use without an attachment.
  const std::uint32_t resources = spare_resources(emulation, layout);
  twin.has_constants &= resources > 1;
  twin.attachment_count = std::min(twin.attachment_count, resources - (twin.has_constants ? 1 : 0));
}

/// The set that is cheapest to copy, and of those the last, which disturbs the fewest others. A
/// pushed set cannot be copied, but at most one of the four or more is pushed.
std::uint32_t choose_host(const Layout& layout) {
  const auto cost = [](const std::shared_ptr<const SetLayout>& set) {
    std::uint64_t descriptors = 0;
    for (const SetLayout::Binding& binding : set->bindings) descriptors += binding.count;
    return std::tuple(set->is_pushed(), set->is_updated_after_bind(), descriptors);
  };
  const auto best = std::ranges::min_element(layout.sets.rbegin(), layout.sets.rend(), {}, cost);
  return static_cast<std::uint32_t>(layout.sets.rend() - best - 1);
}

void widen_host(Twin& twin) {
  twin.whole = twin.host;
  std::vector<SetLayout::Binding>& bindings = twin.whole.bindings;
  if (!bindings.empty()) {
    SetLayout::Binding& last = bindings.back();
    twin.gap.binding = last.has_variable_count() ? last.binding : last.binding + 1;
    last.binding = twin.gap.moved(last.binding);
  }
  for (std::uint32_t i = 0; i < twin.attachment_count; ++i) {
    bindings.push_back({twin.gap.binding + i, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 1,
                        VK_SHADER_STAGE_FRAGMENT_BIT});
  }
  if (twin.has_constants) {
    bindings.push_back({twin.constants_binding(), VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1,
                        VK_SHADER_STAGE_FRAGMENT_BIT});
  }
  std::ranges::sort(bindings, {}, &SetLayout::Binding::binding);
}

Owned<VkDescriptorSetLayout> make_set_layout(const Device& device, const SetLayout& set) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::vector<VkDescriptorBindingFlags> flags;
  std::vector<VkMutableDescriptorTypeListEXT> types;
  for (const SetLayout::Binding& each : set.bindings) {
    bindings.push_back(
        {each.binding, each.type, each.count, each.stages,
         each.immutable_samplers.empty() ? nullptr : each.immutable_samplers.data()});
    flags.push_back(each.flags);
    types.push_back({count_of(each.mutable_types), each.mutable_types.data()});
  }
  VkDescriptorSetLayoutCreateInfo info = {kTypeOf<VkDescriptorSetLayoutCreateInfo>, nullptr,
                                          set.flags, count_of(bindings), bindings.data()};
  // The program has enabled each of these only if it uses it.
  const VkDescriptorSetLayoutBindingFlagsCreateInfo with_flags = {
      kTypeOf<VkDescriptorSetLayoutBindingFlagsCreateInfo>, nullptr, count_of(flags), flags.data()};
  if (std::ranges::count(flags, 0U) != std::ssize(flags)) info.pNext = &with_flags;
  const VkMutableDescriptorTypeCreateInfoEXT with_types = {
      kTypeOf<VkMutableDescriptorTypeCreateInfoEXT>, info.pNext, count_of(types), types.data()};
  if (set.count({VK_DESCRIPTOR_TYPE_MUTABLE_EXT}, VK_SHADER_STAGE_ALL) != 0) {
    info.pNext = &with_types;
  }
  return {device.handle, device.next.CreateDescriptorSetLayout,
          device.next.DestroyDescriptorSetLayout, info};
}

}  // namespace

std::shared_ptr<const Twin> make_twin(Device& device, VkPipelineLayoutCreateInfo info,
                                      const Layout& layout) {
  const auto twin = std::make_shared<Twin>();
  const bool is_full = info.setLayoutCount >= device.emulation.limits.maxBoundDescriptorSets;
  twin->gap = {.set = is_full ? choose_host(layout) : info.setLayoutCount,
               .size = kDestinationBindings};
  if (is_full) twin->host = *layout.sets[twin->gap.set];
  twin->host_may_change = std::ranges::any_of(twin->host.bindings, [](const auto& binding) {
    return (binding.flags & VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT) != 0 &&
           !binding.is_updated_after_bind();
  });
  measure_room(device.emulation, layout, *twin);
  widen_host(*twin);
  twin->set_layout = make_set_layout(device, twin->whole);

  Copies copies;
  const auto sets = copies.edit(info.pSetLayouts, info.setLayoutCount, is_full ? 0 : 1);
  sets[twin->gap.set] = twin->set_layout.get();
  info.setLayoutCount = count_of(sets);
  // The baker looks at the sets of each layout that is made.
  device.objects.set_layouts.add(twin->set_layout.get(), std::make_shared<SetLayout>(twin->whole));
  const VkResult result = as_result([&] {
    twin->object = {device.handle, device.next.CreatePipelineLayout,
                    device.next.DestroyPipelineLayout, info};
    return VK_SUCCESS;
  });
  device.objects.set_layouts.remove(twin->set_layout.get());
  check(result);
  return twin;
}

}  // namespace sinter::layer
