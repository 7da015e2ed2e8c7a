#include "layer/emulation/offer.hpp"

#include "layer/emulation/limits.hpp"
#include "layer/emulation/vertex_formats.hpp"

namespace sinter::layer {
namespace {

constexpr const char* kLocalRead = "VK_KHR_dynamic_rendering_local_read";
using OrderFeatures = VkPhysicalDeviceRasterizationOrderAttachmentAccessFeaturesEXT;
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
    "VK_EXT_descriptor_buffer", "VK_EXT_descriptor_heap", "VK_NV_per_stage_descriptor_set",
    "VK_NV_push_constant_bank", "VK_ARM_tensors",
    // What a secondary command buffer may have or inherit, and a `Tape` does not keep.
    "VK_EXT_nested_command_buffer", "VK_NV_command_buffer_inheritance",
    "VK_NV_inherited_viewport_scissor", "VK_NV_clip_space_w_scaling", "VK_NV_scissor_exclusive",
    "VK_NV_device_diagnostic_checkpoints", "VK_NV_compute_occupancy_priority",
    "VK_INTEL_performance_query", "VK_AMD_buffer_marker", "VK_QCOM_tile_shading",
    "VK_QCOM_tile_memory_heap",
    // Other ways to draw.
    "VK_EXT_device_generated_commands", "VK_KHR_device_address_commands", "VK_NV_mesh_shader",
    "VK_HUAWEI_cluster_culling_shader",
    // Attachments that cannot be read as the pipeline describes them.
    kLocalRead, "VK_EXT_dynamic_rendering_unused_attachments",
    "VK_EXT_attachment_feedback_loop_layout", "VK_EXT_attachment_feedback_loop_dynamic_state",
    "VK_EXT_multisampled_render_to_single_sampled", "VK_EXT_multisampled_render_to_swapchain",
    "VK_AMD_mixed_attachment_samples", "VK_NV_framebuffer_mixed_samples",
    "VK_NV_coverage_reduction_mode", "VK_KHR_maintenance10", "VK_EXT_custom_resolve",
    "VK_QCOM_render_pass_shader_resolve", "VK_QCOM_render_pass_transform",
    "VK_ANDROID_external_format_resolve",
    // Fragments that cover several pixels.
    "VK_KHR_fragment_shading_rate", "VK_NV_fragment_shading_rate_enums", "VK_NV_shading_rate_image",
    "VK_EXT_fragment_density_map", "VK_EXT_fragment_density_map2",
    "VK_EXT_fragment_density_map_offset", "VK_QCOM_fragment_density_map_offset",
    // Other ways to change an image's layout.
    "VK_EXT_host_image_copy", "VK_KHR_maintenance9"};

/// Formats that change after the shader is compiled.
constexpr std::array kHiddenByVertexFormats = {"VK_EXT_vertex_input_dynamic_state",
                                               "VK_EXT_legacy_vertex_attributes"};

/// Dynamic rendering, and what needs it.
constexpr std::array kHiddenWithoutLocalRead = {"VK_KHR_dynamic_rendering", "VK_KHR_maintenance5",
                                                "VK_EXT_shader_tile_image"};

template <class Names>
bool is_among(const Names& names, std::string_view name) {
  return std::ranges::count(names, name) != 0;
}

/// A physical device as the driver describes it.
struct Physical {
  Physical(const InstanceFunctions& next, VkPhysicalDevice handle) {
    std::uint32_t count = 0;
    next.EnumerateDeviceExtensionProperties(handle, nullptr, &count, nullptr);
    extensions.resize(count);
    next.EnumerateDeviceExtensionProperties(handle, nullptr, &count, extensions.data());

    for (const char* name : {VK_ARM_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_EXTENSION_NAME,
                             VK_EXT_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_EXTENSION_NAME}) {
      if (has(name)) order_extension = name;
    }
    OrderFeatures order = {.sType = kTypeOf<OrderFeatures>};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = order_extension != nullptr ? &order : nullptr};
    next.GetPhysicalDeviceFeatures2(handle, &all);
    features = all.features;
    has_ordered_access = order.rasterizationOrderColorAttachmentAccess != VK_FALSE;
    VkPhysicalDeviceProperties properties;
    next.GetPhysicalDeviceProperties(handle, &properties);
    limits = properties.limits;
    if (properties.apiVersion >= VK_API_VERSION_1_2 ||
        has(VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME)) {
      VkPhysicalDeviceProperties2 more = {kTypeOf<VkPhysicalDeviceProperties2>, &indexing_limits};
      next.GetPhysicalDeviceProperties2(handle, &more);
    }
  }

  bool has(std::string_view name) const {
    return std::ranges::any_of(extensions, [&](const VkExtensionProperties& extension) {
      return name == extension.extensionName;
    });
  }

  bool can_read_in_order() const {
    return has_ordered_access && features.sampleRateShading && features.independentBlend &&
           can_spare_descriptors(limits);
  }
  /// A discard that is added must not spoil derivatives.
  bool can_demote() const { return has(VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME); }

  std::vector<VkExtensionProperties> extensions;
  VkPhysicalDeviceFeatures features{};
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceDescriptorIndexingProperties indexing_limits = {
      kTypeOf<VkPhysicalDeviceDescriptorIndexingProperties>};
  const char* order_extension = nullptr;
  bool has_ordered_access = false;
};

/// A lowering, and the feature that it lets the layer offer.
struct Emulable {
  bool Lowerings::*lowering;
  VkBool32 VkPhysicalDeviceFeatures::*feature;
  bool (Physical::*is_possible)() const;
  /// For the user, if it is wanted and not possible.
  std::string_view excuse;
};
constexpr auto kEmulable = std::to_array<Emulable>({
    {&Lowerings::blend, &VkPhysicalDeviceFeatures::dualSrcBlend, &Physical::can_read_in_order,
     "blending stays with the device, which cannot read attachments in order"},
    {&Lowerings::logic_op, &VkPhysicalDeviceFeatures::logicOp, &Physical::can_read_in_order,
     "logic ops stay with the device, which cannot read attachments in order"},
    {&Lowerings::clip, &VkPhysicalDeviceFeatures::shaderClipDistance, &Physical::can_demote,
     "clipping stays with the device, which cannot demote"},
    {&Lowerings::cull, &VkPhysicalDeviceFeatures::shaderCullDistance, &Physical::can_demote,
     "culling stays with the device, which cannot demote"},
});

/// What the layer makes of one physical device.
struct Offer {
  Offer(const Instance& instance, VkPhysicalDevice handle)
      : physical(instance.next, handle), offered_limits(physical.limits) {
    for (const Emulable& row : kEmulable) {
      const bool is_named = instance.settings.lower.*row.lowering;
      const bool is_lacking = physical.features.*row.feature == VK_FALSE;
      if (!is_named && !(is_lacking && instance.settings.lowers_missing)) continue;
      if (!(physical.*row.is_possible)()) {
        excuses.push_back(row.excuse);
        continue;
      }
      lowers.*row.lowering = true;
      forces.*row.lowering = is_named;
      lacks.*row.lowering = is_lacking;
    }
    forces.vertex_formats = instance.settings.lower.vertex_formats;
    lowers.vertex_formats = lowers_vertex_formats(instance, handle);
    if (lowers.vertex_formats) reserve_attributes(instance, handle, offered_limits);
    hides_dynamic_rendering = lowers.reads_destination() && !physical.has(kLocalRead);
  }

  bool hides(std::string_view name) const {
    return (lowers.any() && is_among(kHiddenByAnyLowering, name)) ||
           (lowers.reads_destination() && is_among(kHiddenByBlending, name)) ||
           (lowers.vertex_formats && is_among(kHiddenByVertexFormats, name)) ||
           (hides_dynamic_rendering && is_among(kHiddenWithoutLocalRead, name));
  }

  /// Sets the features that only the layer has.
  void set_emulated(VkPhysicalDeviceFeatures& features, VkBool32 value) const {
    for (const Emulable& row : kEmulable) {
      if (lacks.*row.lowering) features.*row.feature = value;
    }
  }

  void amend(VkPhysicalDeviceFeatures& features) const {
    set_emulated(features, VK_TRUE);
    // An edge or a corner alone does not show whether its triangle is culled.
    if (lacks.cull) features.fillModeNonSolid = VK_FALSE;
  }

  Reserve reserve() const { return {physical.limits, lacks, forces}; }

  void amend(VkPhysicalDeviceProperties& properties) const {
    VkPhysicalDeviceLimits& limits = properties.limits = offered_limits;
    if (lacks.blend) limits.maxFragmentDualSrcAttachments = 1;
    if (lacks.clip) limits.maxClipDistances = state::kMaxClipPlanes;
    if (lacks.cull) limits.maxCullDistances = state::kMaxClipPlanes;
    if (lacks.clip || lacks.cull) {
      limits.maxCombinedClipAndCullDistances =
          std::max(limits.maxCombinedClipAndCullDistances, state::kMaxClipPlanes);
    }
    reserve().take_from(limits);
    if (!lowers.reads_destination()) return;
    limits.maxColorAttachments = std::min(limits.maxColorAttachments, state::kMaxAttachments);
    // The next version has, as core, something that is hidden.
    const std::uint32_t newest = hides_dynamic_rendering ? VK_API_VERSION_1_2 : VK_API_VERSION_1_3;
    properties.apiVersion =
        std::min(properties.apiVersion, newest | VK_API_VERSION_PATCH(properties.apiVersion));
  }

  Physical physical;
  /// The device's, less what vertex formats need.
  VkPhysicalDeviceLimits offered_limits;
  /// As in `Emulation`.
  Lowerings lowers;
  Lowerings forces;
  Lowerings lacks;
  std::vector<std::string_view> excuses;
  bool hides_dynamic_rendering = false;
};

VkResult enumerate_extensions(Instance& instance, VkPhysicalDevice physical, const char* layer,
                              std::uint32_t* count, VkExtensionProperties* out) {
  if (layer != nullptr) {
    return instance.next.EnumerateDeviceExtensionProperties(physical, layer, count, out);
  }
  Offer offer(instance, physical);
  std::vector<VkExtensionProperties>& extensions = offer.physical.extensions;
  std::erase_if(extensions, [&](const VkExtensionProperties& extension) {
    return offer.hides(extension.extensionName);
  });
  const std::uint32_t all = count_of(extensions);
  *count = out != nullptr ? std::min(*count, all) : all;
  if (out != nullptr) std::copy_n(extensions.begin(), *count, out);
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
  auto* dynamic = find_in_output<VkPhysicalDeviceExtendedDynamicState2FeaturesEXT>(out);
  if (dynamic && offer.lowers.logic_op) dynamic->extendedDynamicState2LogicOp = VK_FALSE;
  auto* lines = find_in_output<VkPhysicalDeviceLineRasterizationFeaturesEXT>(out);
  // Their coverage reaches alpha only after the shader.
  if (lines && offer.lacks.reads_destination())
    lines->smoothLines = lines->stippledSmoothLines = VK_FALSE;
  auto* input = find_in_output<VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT>(out);
  if (input && offer.lowers.vertex_formats) input->vertexInputDynamicState = VK_FALSE;
  if (!offer.hides_dynamic_rendering) return;
  if (auto* core = find_in_output<VkPhysicalDeviceVulkan13Features>(out)) {
    core->dynamicRendering = VK_FALSE;
  }
  if (auto* alone = find_in_output<VkPhysicalDeviceDynamicRenderingFeatures>(out)) {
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
  const Offer offer(instance, physical);
  offer.amend(out->properties);
  offer.reserve().take_from_chain(*out);
}

bool enables_dynamic_rendering(const VkDeviceCreateInfo& info) {
  const auto* core = find_in_chain<VkPhysicalDeviceVulkan13Features>(info.pNext);
  const auto* alone = find_in_chain<VkPhysicalDeviceDynamicRenderingFeatures>(info.pNext);
  return (core && core->dynamicRendering) || (alone && alone->dynamicRendering);
}

/// Turns on a feature, in the chain's structure of `type` or else in a new one.
template <class Features>
void enable_feature(Copies& copies, VkDeviceCreateInfo& info, VkBool32 Features::*feature,
                    VkStructureType type = kTypeOf<Features>) {
  const Features added = {.sType = type, .pNext = const_cast<void*>(info.pNext)};
  const Features* found = find_in_chain<Features>(info.pNext, type);
  if (found == nullptr) {
    found = &added;
    copies.edit(found).*feature = VK_TRUE;
    info.pNext = found;
  } else if (!(found->*feature)) {
    copies.edit_in_chain<Features>(info.pNext, type)->*feature = VK_TRUE;
  }
}

/// The features of Vulkan 1.0, wherever the program gave them.
VkPhysicalDeviceFeatures& edit_core_features(Copies& copies, VkDeviceCreateInfo& info) {
  if (auto* chained = copies.edit_in_chain<VkPhysicalDeviceFeatures2>(info.pNext)) {
    return chained->features;
  }
  static constexpr VkPhysicalDeviceFeatures kNone = {};
  if (info.pEnabledFeatures == nullptr) info.pEnabledFeatures = &kNone;
  return copies.edit(info.pEnabledFeatures);
}

void enable_demote(Copies& copies, VkDeviceCreateInfo& info) {
  enable_extension(copies, info, VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME);
  using Core = VkPhysicalDeviceVulkan13Features;
  using Alone = VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures;
  if (find_in_chain<Core>(info.pNext) != nullptr) {
    return enable_feature(copies, info, &Core::shaderDemoteToHelperInvocation);
  }
  enable_feature(copies, info, &Alone::shaderDemoteToHelperInvocation);
}

}  // namespace

bool will_read_destination(const Instance& instance, VkPhysicalDevice physical) {
  return Offer(instance, physical).lowers.reads_destination();
}

VkResult create_emulating_device(Device& device, VkDeviceCreateInfo info,
                                 const VkAllocationCallbacks* allocator, VkDevice* handle) {
  const Instance& instance = *device.instance;
  const Offer offer(instance, device.physical);
  for (const std::string_view excuse : offer.excuses) warn(excuse);
  const bool is_dynamic = enables_dynamic_rendering(info);
  if (is_dynamic && offer.hides_dynamic_rendering) return VK_ERROR_FEATURE_NOT_PRESENT;
  for (const char* name : std::span(info.ppEnabledExtensionNames, info.enabledExtensionCount)) {
    if (offer.hides(name)) return VK_ERROR_EXTENSION_NOT_PRESENT;
  }
  device.emulation.limits = offer.physical.limits;
  device.emulation.indexing_limits = offer.physical.indexing_limits;
  device.emulation.lowers = offer.lowers;
  device.emulation.forces = offer.forces;
  device.emulation.lacks = offer.lacks;

  Copies copies;
  VkPhysicalDeviceFeatures& features = edit_core_features(copies, info);
  offer.set_emulated(features, VK_FALSE);
  if (offer.lowers.reads_destination())
    features.sampleRateShading = features.independentBlend = VK_TRUE;

  if (offer.lowers.clip || offer.lowers.cull) enable_demote(copies, info);
  if (offer.lowers.reads_destination()) {
    enable_extension(copies, info, offer.physical.order_extension);
    enable_feature(copies, info, &OrderFeatures::rasterizationOrderColorAttachmentAccess);
    if (is_dynamic) {
      enable_extension(copies, info, kLocalRead);
      enable_feature(copies, info, &LocalReadFeatures::dynamicRenderingLocalRead,
                     kLocalReadFeatures);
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
