#include <atomic>

#include "layer/context.hpp"
#include "layer/emulation/clipping.hpp"
#include "layer/emulation/destination_layout.hpp"

namespace sinter::layer {
namespace {

VkResult create_shader_module(Device& device, VkDevice handle, const VkShaderModuleCreateInfo* info,
                              const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  auto code = std::make_shared<Words>(info->pCode, info->pCode + info->codeSize / 4);
  VkShaderModuleCreateInfo sent = *info;
  Words stand_in;
  if (has_lacking_distances(device.emulation.lacks, std::as_bytes(std::span(*code)))) {
    // The device may not see this code. Every pipeline will get a lowered module instead.
    // Each stand-in has its own generator number, as a driver may give equal modules one handle.
    static std::atomic<std::uint32_t> stand_ins;
    stand_in.assign(empty_fragment_shader().begin(), empty_fragment_shader().end());
    stand_in[2] = stand_ins++;
    sent.pCode = stand_in.data();
    sent.codeSize = std::span(stand_in).size_bytes();
  }
  check(device.next.CreateShaderModule(handle, &sent, allocator, module));
  device.objects.modules.add(*module, std::move(code));
  return VK_SUCCESS;
}

SetLayout describe_set(const VkDescriptorSetLayoutCreateInfo& info) {
  const auto* flags = find_in_chain<VkDescriptorSetLayoutBindingFlagsCreateInfo>(info.pNext);
  const auto* types = find_in_chain<VkMutableDescriptorTypeCreateInfoEXT>(info.pNext);
  SetLayout set = {.flags = info.flags};
  for (std::uint32_t i = 0; i < info.bindingCount; ++i) {
    const VkDescriptorSetLayoutBinding& binding = info.pBindings[i];
    if (binding.descriptorCount == 0) continue;
    set.bindings.push_back({binding.binding, binding.descriptorType, binding.descriptorCount,
                            binding.stageFlags,
                            flags && flags->bindingCount != 0 ? flags->pBindingFlags[i] : 0});
    const bool takes_samplers = binding.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ||
                                binding.descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    if (takes_samplers && binding.pImmutableSamplers != nullptr) {
      set.bindings.back().immutable_samplers.assign(
          binding.pImmutableSamplers, binding.pImmutableSamplers + binding.descriptorCount);
    }
    if (binding.descriptorType == VK_DESCRIPTOR_TYPE_MUTABLE_EXT && types != nullptr) {
      const VkMutableDescriptorTypeListEXT& list = types->pMutableDescriptorTypeLists[i];
      std::vector<VkDescriptorType>& kept = set.bindings.back().mutable_types;
      kept.assign(list.pDescriptorTypes, list.pDescriptorTypes + list.descriptorTypeCount);
    }
  }
  std::ranges::sort(set.bindings, {}, &SetLayout::Binding::binding);
  return set;
}

VkResult create_set_layout(Device& device, VkDevice handle,
                           const VkDescriptorSetLayoutCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkDescriptorSetLayout* layout) {
  auto record = std::make_shared<SetLayout>(describe_set(*info));
  if (device.emulation.lowers.reads_destination()) {
    const auto object = std::make_shared<Owned<VkDescriptorSetLayout>>(
        handle, device.next.CreateDescriptorSetLayout, device.next.DestroyDescriptorSetLayout,
        *info);
    *layout = object->get();
    device.emulation.set_layouts.add(*layout, object);
  } else {
    check(device.next.CreateDescriptorSetLayout(handle, info, allocator, layout));
  }
  device.objects.set_layouts.add(*layout, std::move(record));
  return VK_SUCCESS;
}

void destroy_set_layout(Device& device, VkDevice handle, VkDescriptorSetLayout layout,
                        const VkAllocationCallbacks* allocator) {
  device.objects.set_layouts.remove(layout);
  if (device.emulation.lowers.reads_destination()) {
    device.emulation.set_layouts.remove(layout);
  } else {
    device.next.DestroyDescriptorSetLayout(handle, layout, allocator);
  }
}

VkResult create_pipeline_layout(Device& device, VkDevice handle,
                                const VkPipelineLayoutCreateInfo* info,
                                const VkAllocationCallbacks* allocator, VkPipelineLayout* layout) {
  auto record = std::make_shared<Layout>(
      device.objects.describe_layout({info->pSetLayouts, info->setLayoutCount},
                                     {info->pPushConstantRanges, info->pushConstantRangeCount}));
  if (device.emulation.lowers.reads_destination()) {
    record->twin = make_twin(device, *info, *record);
    record->object = {handle, device.next.CreatePipelineLayout, device.next.DestroyPipelineLayout,
                      *info};
    *layout = record->object.get();
  } else {
    check(device.next.CreatePipelineLayout(handle, info, allocator, layout));
  }
  device.objects.pipeline_layouts.add(*layout, std::move(record));
  return VK_SUCCESS;
}

void destroy_pipeline_layout(Device& device, VkDevice handle, VkPipelineLayout layout,
                             const VkAllocationCallbacks* allocator) {
  device.objects.pipeline_layouts.remove(layout);
  if (device.emulation.lowers.reads_destination()) return;
  device.next.DestroyPipelineLayout(handle, layout, allocator);
}

}  // namespace

Owned<VkShaderModule> make_module(VkDevice device, const DeviceFunctions& next, const Words& code) {
  const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = std::span(code).size_bytes(),
                                         .pCode = code.data()};
  return {device, next.CreateShaderModule, next.DestroyShaderModule, info};
}

std::uint32_t SetLayout::count(std::initializer_list<VkDescriptorType> types,
                               VkShaderStageFlags stages) const {
  std::uint32_t total = 0;
  for (const Binding& binding : bindings) {
    const bool is_visible = stages == VK_SHADER_STAGE_ALL || (binding.stages & stages) != 0;
    const bool may_be_one =
        std::ranges::count(types, binding.type) != 0 ||
        std::ranges::find_first_of(binding.mutable_types, types) != binding.mutable_types.end();
    if (is_visible && may_be_one) total += binding.count;
  }
  return total;
}

bool Layout::is_compatible(const Layout& other, std::uint32_t set) const {
  if (set >= std::min(sets.size(), other.sets.size())) return false;
  const auto members = [](const PipelineLayout::PushConstantRange& range) {
    return std::tuple(range.stage_flags, range.offset, range.size);
  };
  const auto is_identical = [](const auto& a, const auto& b) { return a == b || *a == *b; };
  return this == &other ||
         (std::equal(sets.begin(), sets.begin() + set + 1, other.sets.begin(), is_identical) &&
          std::ranges::is_permutation(visibility.push_constant_ranges,
                                      other.visibility.push_constant_ranges, {}, members, members));
}

Layout Objects::describe_layout(std::span<const VkDescriptorSetLayout> sets,
                                std::span<const VkPushConstantRange> ranges) const {
  Layout layout;
  for (const VkDescriptorSetLayout set : sets) layout.sets.push_back(set_layouts.find(set));
  for (const VkPushConstantRange& range : ranges) {
    layout.visibility.push_constant_ranges.push_back({range.stageFlags, range.offset, range.size});
  }
  return layout;
}

Hooks object_hooks() {
  return {SINTER_HOOK(CreateShaderModule, create_shader_module),
          SINTER_FORGET(ShaderModule, objects, modules),
          SINTER_HOOK(CreateDescriptorSetLayout, create_set_layout),
          SINTER_HOOK(DestroyDescriptorSetLayout, destroy_set_layout),
          SINTER_HOOK(CreatePipelineLayout, create_pipeline_layout),
          SINTER_HOOK(DestroyPipelineLayout, destroy_pipeline_layout)};
}

}  // namespace sinter::layer
