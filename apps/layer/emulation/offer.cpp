#include "layer/emulation/offer.hpp"

namespace sinter::layer {
namespace {

constexpr const char* kLocalRead = "VK_KHR_dynamic_rendering_local_read";
using OrderFeatures = VkPhysicalDeviceRasterizationOrderAttachmentAccessFeaturesEXT;
constexpr VkStructureType kOrderFeatures =
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_FEATURES_EXT;
using LocalReadFeatures = VkPhysicalDeviceDynamicRenderingLocalReadFeaturesKHR;
constexpr VkStructureType kLocalReadFeatures =
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_LOCAL_READ_FEATURES_KHR;

/// With these, the layer would not see a pipeline's shaders and state all at once.
constexpr std::array kHiddenByAnyLowering = {
    "VK_EXT_graphics_pipeline_library", "VK_EXT_shader_object",
    "VK_EXT_shader_module_identifier",  "VK_KHR_pipeline_binary",
    "VK_NV_device_generated_commands",  "VK_NV_device_generated_commands_compute"};

constexpr std::array kHiddenByBlending = {
    // Blend state that changes after the shader is compiled.
    "VK_EXT_extended_dynamic_state3", "VK_EXT_color_write_enable",
    // Other ways to bind descriptors.
    "VK_KHR_push_descriptor", "VK_KHR_maintenance6", "VK_EXT_descriptor_buffer",
    "VK_EXT_descriptor_heap", "VK_NV_per_stage_descriptor_set",
    // Other ways to draw.
    "VK_EXT_device_generated_commands", "VK_KHR_device_address_commands", "VK_NV_mesh_shader",
    "VK_HUAWEI_cluster_culling_shader",
    // Attachments that cannot be read as the pipeline describes them.
    kLocalRead, "VK_EXT_dynamic_rendering_unused_attachments",
    "VK_EXT_attachment_feedback_loop_layout", "VK_EXT_attachment_feedback_loop_dynamic_state",
    "VK_EXT_multisampled_render_to_single_sampled", "VK_EXT_multisampled_render_to_swapchain",
    "VK_AMD_mixed_attachment_samples", "VK_NV_framebuffer_mixed_samples",
    "VK_NV_coverage_reduction_mode", "VK_KHR_maintenance10",
    // Another way to change an image's layout.
    "VK_EXT_host_image_copy"};

/// Dynamic rendering, and what needs it.
constexpr std::array kHiddenWithoutLocalRead = {"VK_KHR_dynamic_rendering", "VK_KHR_maintenance5",
                                                "VK_EXT_shader_tile_image"};

template <class Names>
bool is_among(const Names& names, std::string_view name) {
  return std::ranges::count(names, name) != 0;
}

/// What the layer makes of one physical device.
class Offer {
 public:
  Offer(const Instance& instance, VkPhysicalDevice physical) : lowers(instance.settings.lower) {
    const InstanceFunctions& next = instance.next;
    std::uint32_t count = 0;
    next.EnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr);
    extensions.resize(count);
    next.EnumerateDeviceExtensionProperties(physical, nullptr, &count, extensions.data());

    for (const char* name : {VK_ARM_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_EXTENSION_NAME,
                             VK_EXT_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_EXTENSION_NAME}) {
      if (has(name)) order_extension = name;
    }
    OrderFeatures order = {.sType = kOrderFeatures};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = order_extension != nullptr ? &order : nullptr};
    next.GetPhysicalDeviceFeatures2(physical, &all);
    if (!order.rasterizationOrderColorAttachmentAccess || !all.features.sampleRateShading ||
        !all.features.independentBlend) {
      lowers.blend = lowers.logic_op = false;
    }
    // A discard that is added must not spoil derivatives.
    lowers.clip &= has(VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME);
    lacks = {.blend = lowers.blend && !all.features.dualSrcBlend,
             .logic_op = lowers.logic_op && !all.features.logicOp,
             .clip = lowers.clip && !all.features.shaderClipDistance};
    hides_dynamic_rendering = lowers.reads_destination() && !has(kLocalRead);
  }

  bool hides(std::string_view name) const {
    return (lowers.any() && is_among(kHiddenByAnyLowering, name)) ||
           (lowers.reads_destination() && is_among(kHiddenByBlending, name)) ||
           (hides_dynamic_rendering && is_among(kHiddenWithoutLocalRead, name));
  }

  void amend(VkPhysicalDeviceFeatures& features) const {
    features.dualSrcBlend |= lacks.blend;
    features.logicOp |= lacks.logic_op;
    features.shaderClipDistance |= lacks.clip;
  }

  void amend(VkPhysicalDeviceProperties& properties) const {
    VkPhysicalDeviceLimits& limits = properties.limits;
    if (lacks.blend) limits.maxFragmentDualSrcAttachments = 1;
    if (lacks.clip) {
      limits.maxClipDistances = state::kMaxClipPlanes;
      limits.maxCombinedClipAndCullDistances =
          std::max(limits.maxCombinedClipAndCullDistances, state::kMaxClipPlanes);
    }
    if (!lowers.reads_destination()) return;
    constexpr std::uint32_t kSetsThatVulkanPromises = 4;
    if (limits.maxBoundDescriptorSets > kSetsThatVulkanPromises) --limits.maxBoundDescriptorSets;
    limits.maxColorAttachments = std::min(limits.maxColorAttachments, state::kMaxAttachments);
    // The next version has, as core, something that is hidden.
    const std::uint32_t newest = hides_dynamic_rendering ? VK_API_VERSION_1_2 : VK_API_VERSION_1_3;
    properties.apiVersion =
        std::min(properties.apiVersion, newest | VK_API_VERSION_PATCH(properties.apiVersion));
  }

  Lowerings lowers;
  Lowerings lacks;
  bool hides_dynamic_rendering = false;
  const char* order_extension = nullptr;
  std::vector<VkExtensionProperties> extensions;

 private:
  bool has(std::string_view name) const {
    return std::ranges::any_of(extensions, [&](const VkExtensionProperties& extension) {
      return name == extension.extensionName;
    });
  }
};

VkResult enumerate_extensions(Instance& instance, VkPhysicalDevice physical, const char* layer,
                              std::uint32_t* count, VkExtensionProperties* out) {
  if (layer != nullptr) {
    return instance.next.EnumerateDeviceExtensionProperties(physical, layer, count, out);
  }
  Offer offer(instance, physical);
  std::erase_if(offer.extensions, [&](const VkExtensionProperties& extension) {
    return offer.hides(extension.extensionName);
  });
  const std::uint32_t all = count_of(offer.extensions);
  *count = out != nullptr ? std::min(*count, all) : all;
  if (out != nullptr) std::copy_n(offer.extensions.begin(), *count, out);
  return *count < all ? VK_INCOMPLETE : VK_SUCCESS;
}

void get_features(Instance& instance, VkPhysicalDevice physical, VkPhysicalDeviceFeatures* out) {
  instance.next.GetPhysicalDeviceFeatures(physical, out);
  Offer(instance, physical).amend(*out);
}

void get_features2(Instance& instance, VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* out) {
  instance.next.GetPhysicalDeviceFeatures2(physical, out);
  const Offer offer(instance, physical);
  offer.amend(out->features);
  auto* dynamic = find_in_output<VkPhysicalDeviceExtendedDynamicState2FeaturesEXT>(
      out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT);
  if (dynamic && offer.lowers.logic_op) dynamic->extendedDynamicState2LogicOp = VK_FALSE;
  if (!offer.hides_dynamic_rendering) return;
  if (auto* core = find_in_output<VkPhysicalDeviceVulkan13Features>(
          out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)) {
    core->dynamicRendering = VK_FALSE;
  }
  if (auto* alone = find_in_output<VkPhysicalDeviceDynamicRenderingFeatures>(
          out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES)) {
    alone->dynamicRendering = VK_FALSE;
  }
}

void get_properties(Instance& instance, VkPhysicalDevice physical,
                    VkPhysicalDeviceProperties* out) {
  instance.next.GetPhysicalDeviceProperties(physical, out);
  Offer(instance, physical).amend(*out);
}

void get_properties2(Instance& instance, VkPhysicalDevice physical,
                     VkPhysicalDeviceProperties2* out) {
  instance.next.GetPhysicalDeviceProperties2(physical, out);
  Offer(instance, physical).amend(out->properties);
}

bool enables_dynamic_rendering(const VkDeviceCreateInfo& info) {
  const auto* core = find_in_chain<VkPhysicalDeviceVulkan13Features>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
  const auto* alone = find_in_chain<VkPhysicalDeviceDynamicRenderingFeatures>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES);
  return (core && core->dynamicRendering) || (alone && alone->dynamicRendering);
}

/// Changes features where they stand, and puts them back. The chain cannot be copied: it may hold
/// structures of any extension, whose sizes the layer does not know.
class FeatureEdits {
 public:
  FeatureEdits() = default;
  FeatureEdits(const FeatureEdits&) = delete;
  ~FeatureEdits() {
    for (const auto& [feature, value] : undo_) *feature = value;
  }

  void set(const VkBool32& feature, VkBool32 value) {
    if (feature == value) return;
    undo_.emplace_back(const_cast<VkBool32*>(&feature), feature);
    *undo_.back().first = value;
  }

 private:
  std::vector<std::pair<VkBool32*, VkBool32>> undo_;
};

/// The chain's structure of the type of `spare`, which joins the chain if there is none.
template <class Features>
const Features& find_or_add(VkDeviceCreateInfo& info, Features& spare) {
  if (const auto* found = find_in_chain<Features>(info.pNext, spare.sType)) return *found;
  spare.pNext = const_cast<void*>(std::exchange(info.pNext, &spare));
  return spare;
}

}  // namespace

VkResult create_emulating_device(Device& device, VkDeviceCreateInfo info,
                                 const VkAllocationCallbacks* allocator, VkDevice* handle) {
  const Instance& instance = *device.instance;
  const Offer offer(instance, device.physical);
  const Lowerings& asked = instance.settings.lower;
  if (asked.reads_destination() && !offer.lowers.reads_destination()) {
    warn("blending and logic ops stay with the device, which cannot read attachments in order");
  }
  if (asked.clip && !offer.lowers.clip) warn("clipping stays with the device, which cannot demote");
  const bool is_dynamic = enables_dynamic_rendering(info);
  if (is_dynamic && offer.hides_dynamic_rendering) return VK_ERROR_FEATURE_NOT_PRESENT;
  for (const char* name : std::span(info.ppEnabledExtensionNames, info.enabledExtensionCount)) {
    if (offer.hides(name)) return VK_ERROR_EXTENSION_NOT_PRESENT;
  }
  VkPhysicalDeviceProperties properties;
  instance.next.GetPhysicalDeviceProperties(device.physical, &properties);
  device.emulation.limits = properties.limits;
  device.emulation.lowers = offer.lowers;
  device.emulation.lacks = offer.lacks;

  Copies copies;
  VkPhysicalDeviceFeatures plain = {};
  OrderFeatures order = {.sType = kOrderFeatures};
  LocalReadFeatures local_read = {.sType = kLocalReadFeatures};
  VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures demote = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES};
  FeatureEdits edits;
  const auto* chained = find_in_chain<VkPhysicalDeviceFeatures2>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  if (info.pEnabledFeatures != nullptr) plain = *info.pEnabledFeatures;
  if (chained == nullptr) info.pEnabledFeatures = &plain;
  const VkPhysicalDeviceFeatures& features = chained != nullptr ? chained->features : plain;
  if (offer.lacks.blend) edits.set(features.dualSrcBlend, VK_FALSE);
  if (offer.lacks.logic_op) edits.set(features.logicOp, VK_FALSE);
  if (offer.lacks.clip) edits.set(features.shaderClipDistance, VK_FALSE);

  if (offer.lowers.clip) {
    enable_extension(copies, info, VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME);
    const auto* core = find_in_chain<VkPhysicalDeviceVulkan13Features>(
        info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    edits.set(core != nullptr ? core->shaderDemoteToHelperInvocation
                              : find_or_add(info, demote).shaderDemoteToHelperInvocation,
              VK_TRUE);
  }
  if (offer.lowers.reads_destination()) {
    edits.set(features.sampleRateShading, VK_TRUE);
    edits.set(features.independentBlend, VK_TRUE);
    enable_extension(copies, info, offer.order_extension);
    edits.set(find_or_add(info, order).rasterizationOrderColorAttachmentAccess, VK_TRUE);
    if (is_dynamic) {
      enable_extension(copies, info, kLocalRead);
      edits.set(find_or_add(info, local_read).dynamicRenderingLocalRead, VK_TRUE);
    }
  }
  return instance.next.CreateDevice(device.physical, &info, allocator, handle);
}

Hooks offer_hooks() {
  return {SINTER_HOOK(EnumerateDeviceExtensionProperties, enumerate_extensions),
          SINTER_HOOK(GetPhysicalDeviceFeatures, get_features),
          SINTER_HOOK(GetPhysicalDeviceFeatures2, get_features2),
          SINTER_HOOK(GetPhysicalDeviceProperties, get_properties),
          SINTER_HOOK(GetPhysicalDeviceProperties2, get_properties2)};
}

}  // namespace sinter::layer
