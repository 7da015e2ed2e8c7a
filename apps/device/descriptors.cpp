#include "device/descriptors.hpp"

#include <algorithm>

namespace sinter::device {
namespace {

void require_within(std::size_t needed, std::uint32_t limit, const std::string& what) {
  if (needed <= limit) return;
  throw Unsupported("the shader needs more " + what + " than the device's " +
                    std::to_string(limit));
}

// Drivers do not check their limits, and some crash beyond them.
void check_limits(const Layout& layout, const VkPhysicalDeviceLimits& limits) {
  require_within(layout.push_constant_bytes, limits.maxPushConstantsSize, "push constant bytes");
  for (const Descriptor& descriptor : layout.descriptors) {
    require_within(descriptor.set + std::uint64_t{1}, limits.maxBoundDescriptorSets,
                   "descriptor sets");
    if (descriptor.type != VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) continue;
    require_within(layout.resources[descriptor.resources.front()].bytes,
                   limits.maxUniformBufferRange, "bytes in a uniform buffer");
  }
  for (VkShaderStageFlags stage = 1; stage <= VK_SHADER_STAGE_COMPUTE_BIT; stage <<= 1) {
    const auto count = [&](std::initializer_list<VkDescriptorType> types) {
      std::size_t total = 0;
      for (const Descriptor& descriptor : layout.descriptors) {
        if ((descriptor.stages & stage) != 0 && std::ranges::count(types, descriptor.type) != 0) {
          total += descriptor.resources.size();
        }
      }
      return total;
    };
    require_within(count({VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
                   limits.maxPerStageDescriptorSamplers, "samplers");
    require_within(count({VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
                          VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
                   limits.maxPerStageDescriptorSampledImages, "sampled images");
    require_within(
        count({VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER}),
        limits.maxPerStageDescriptorStorageImages, "storage images");
    require_within(count({VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}),
                   limits.maxPerStageDescriptorUniformBuffers, "uniform buffers");
    require_within(count({VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}),
                   limits.maxPerStageDescriptorStorageBuffers, "storage buffers");
    require_within(count({VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT}),
                   limits.maxPerStageDescriptorInputAttachments, "input attachments");
  }
}

/// Whether every image that the sampler could meet allows linear filtering.
bool may_filter(const Context& context, const Layout& layout, const Descriptor& sampler) {
  return std::ranges::all_of(layout.descriptors, [&](const Descriptor& image) {
    const bool meets = sampler.type == VK_DESCRIPTOR_TYPE_SAMPLER
                           ? image.type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
                           : &image == &sampler;
    if (!meets) return true;
    const VkFormat format = layout.resources[image.resources.front()].format;
    return (context.format_properties(format).optimalTilingFeatures &
            VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) != 0;
  });
}

VkSampler create_sampler(const Context& context, Scope& scope, bool linear, bool compare,
                         VkSamplerAddressMode mode) {
  const VkFilter filter = linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  return context.create<VkSamplerCreateInfo>(
      scope, {.magFilter = filter,
              .minFilter = filter,
              .mipmapMode = linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
              .addressModeU = mode,
              .addressModeV = mode,
              .addressModeW = mode,
              .compareEnable = compare ? VK_TRUE : VK_FALSE,
              .compareOp = VK_COMPARE_OP_LESS,
              .maxLod = VK_LOD_CLAMP_NONE});
}

void write_descriptor(const Context& context, VkDescriptorSet set, const Descriptor& descriptor,
                      std::span<const VkSampler> samplers, std::span<const Storage> storage) {
  for (std::uint32_t element = 0; element < descriptor.resources.size(); ++element) {
    // Vulkan reads only the one of these that the descriptor's type calls for.
    VkDescriptorImageInfo image{.sampler = samplers[element % samplers.size()],
                                .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer{.range = VK_WHOLE_SIZE};
    VkBufferView texels{};
    if (descriptor.type != VK_DESCRIPTOR_TYPE_SAMPLER) {
      const Storage& resource = storage[descriptor.resources[element]];
      image.imageView = resource.image_view();
      buffer.buffer = resource.buffer();
      texels = resource.texel_view();
    }
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = descriptor.binding,
                                     .dstArrayElement = element,
                                     .descriptorCount = 1,
                                     .descriptorType = descriptor.type,
                                     .pImageInfo = &image,
                                     .pBufferInfo = &buffer,
                                     .pTexelBufferView = &texels};
    context.vk().UpdateDescriptorSets(context.device(), 1, &write, 0, nullptr);
  }
}

}  // namespace

std::vector<VkDescriptorSetLayout> create_set_layouts(const Context& context, Scope& scope,
                                                      const Layout& layout) {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  for (const Descriptor& descriptor : layout.descriptors) {
    if (sets.size() <= descriptor.set) sets.resize(descriptor.set + 1);
    sets[descriptor.set].push_back(
        {descriptor.binding, descriptor.type, count_of(descriptor.resources), descriptor.stages});
  }
  std::vector<VkDescriptorSetLayout> layouts;
  layouts.reserve(sets.size());
  for (const auto& bindings : sets) {
    layouts.push_back(context.create<VkDescriptorSetLayoutCreateInfo>(
        scope, {.bindingCount = count_of(bindings), .pBindings = bindings.data()}));
  }
  return layouts;
}

std::vector<VkDescriptorSet> allocate_sets(const Context& context, Scope& scope,
                                           const Layout& layout,
                                           std::span<const VkDescriptorSetLayout> set_layouts) {
  std::vector<VkDescriptorPoolSize> sizes;
  sizes.reserve(layout.descriptors.size());
  for (const Descriptor& descriptor : layout.descriptors) {
    sizes.push_back({descriptor.type, count_of(descriptor.resources)});
  }
  const VkDescriptorSetAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool =
          context.create<VkDescriptorPoolCreateInfo>(scope, {.maxSets = count_of(set_layouts),
                                                             .poolSizeCount = count_of(sizes),
                                                             .pPoolSizes = sizes.data()}),
      .descriptorSetCount = count_of(set_layouts),
      .pSetLayouts = set_layouts.data()};
  std::vector<VkDescriptorSet> sets(set_layouts.size());
  check(context.vk().AllocateDescriptorSets(context.device(), &info, sets.data()),
        "create descriptor sets");
  return sets;
}

Descriptors::Descriptors(const Context& context, Scope& scope, const Layout& layout,
                         std::span<const Storage> storage)
    : context_(&context) {
  check_limits(layout, context.properties().limits);
  const auto set_layouts = create_set_layouts(context, scope, layout);
  const VkPushConstantRange push{VK_SHADER_STAGE_ALL, 0, layout.push_constant_bytes};
  pipeline_layout_ = context.create<VkPipelineLayoutCreateInfo>(
      scope, {.setLayoutCount = count_of(set_layouts),
              .pSetLayouts = set_layouts.data(),
              .pushConstantRangeCount = push.size == 0 ? 0U : 1U,
              .pPushConstantRanges = &push});
  if (set_layouts.empty() || context.is_for_statistics()) return;
  for (const bool linear : {false, true}) {
    auto& sets = sets_[linear ? 1 : 0] = allocate_sets(context, scope, layout, set_layouts);
    for (const Descriptor& descriptor : layout.descriptors) {
      std::vector<VkSampler> samplers(std::max<std::size_t>(descriptor.address_modes.size(), 1));
      const bool has_sampler = descriptor.type == VK_DESCRIPTOR_TYPE_SAMPLER ||
                               descriptor.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
      for (std::size_t i = 0; has_sampler && i < samplers.size(); ++i) {
        // Repeating keeps every coordinate, however far out, visible in the result.
        const VkSamplerAddressMode mode = descriptor.address_modes.empty()
                                              ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                                              : descriptor.address_modes[i];
        samplers[i] =
            descriptor.sampler
                ? context.create(scope, *descriptor.sampler)
                : create_sampler(context, scope, linear && may_filter(context, layout, descriptor),
                                 descriptor.compare, mode);
      }
      write_descriptor(context, sets[descriptor.set], descriptor, samplers, storage);
    }
  }
}

void Descriptors::record_bind(VkCommandBuffer commands, VkPipelineBindPoint point,
                              bool linear) const {
  const auto& sets = sets_[linear ? 1 : 0];
  if (sets.empty()) return;
  context_->vk().CmdBindDescriptorSets(commands, point, pipeline_layout_, 0, count_of(sets),
                                       sets.data(), 0, nullptr);
}

}  // namespace sinter::device
