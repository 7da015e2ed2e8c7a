#include "device/features.hpp"

#include <algorithm>

#include <spirv/unified1/spirv.hpp11>

namespace sinter::device {

Features::Features(const Functions& vk, VkPhysicalDevice device, std::uint32_t api_version) {
  const auto offered =
      enumerate<VkExtensionProperties>(vk.EnumerateDeviceExtensionProperties, device, nullptr);
  const auto enable = [&](const char* name) {
    const bool found = std::ranges::any_of(offered, [&](const VkExtensionProperties& extension) {
      return std::string_view(extension.extensionName) == name;
    });
    if (found) extensions_.push_back(name);
    return found;
  };
  const auto link = [&](auto& features, VkStructureType type) {
    features.sType = type;
    features.pNext = head_.pNext;
    head_.pNext = &features;
  };

  head_.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  if (api_version >= VK_API_VERSION_1_2) {
    link(v11_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    link(v12_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  }
  if (api_version >= VK_API_VERSION_1_3) {
    link(v13_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
  }
  if (enable("VK_EXT_shader_atomic_float")) {
    link(atomic_float_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT);
  }
  if (enable("VK_EXT_shader_atomic_float2")) {
    link(atomic_float2_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT);
  }
  if (enable("VK_KHR_shader_clock")) {
    link(clock_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR);
  }
  if (enable("VK_EXT_fragment_shader_interlock")) {
    link(interlock_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT);
  }
  if (enable("VK_KHR_fragment_shader_barycentric")) {
    link(barycentric_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR);
  }
  if (enable("VK_NV_compute_shader_derivatives")) {
    link(derivatives_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_NV);
  }
  if (enable("VK_KHR_workgroup_memory_explicit_layout")) {
    link(workgroup_layout_,
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR);
  }
  if (enable("VK_EXT_transform_feedback")) {
    link(transform_feedback_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT);
  }
  if (api_version >= VK_API_VERSION_1_2 && enable("VK_EXT_mesh_shader")) {
    link(mesh_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT);
  }
  if (enable("VK_EXT_depth_clip_control")) {
    link(depth_clip_control_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_CONTROL_FEATURES_EXT);
  }
  if (enable("VK_KHR_pipeline_executable_properties")) {
    link(executables_,
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
  }
  if (enable("VK_EXT_rasterization_order_attachment_access")) {
    link(rasterization_order_,
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_FEATURES_EXT);
  }
  for (const char* name : {"VK_EXT_shader_subgroup_ballot", "VK_EXT_shader_subgroup_vote",
                           "VK_EXT_shader_viewport_index_layer", "VK_EXT_post_depth_coverage",
                           "VK_KHR_shader_non_semantic_info", "VK_GOOGLE_decorate_string",
                           "VK_GOOGLE_hlsl_functionality1", "VK_GOOGLE_user_type",
                           "VK_EXT_blend_operation_advanced"}) {
    enable(name);
  }
  vk.GetPhysicalDeviceFeatures2(device, &head_);
  mesh_.primitiveFragmentShadingRateMeshShader = VK_FALSE;  // It needs another extension.

  float_controls_.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES;
  VkPhysicalDeviceSubgroupProperties subgroup{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
      .pNext = api_version >= VK_API_VERSION_1_2 ? &float_controls_ : nullptr};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &subgroup};
  vk.GetPhysicalDeviceProperties2(device, &properties);
  subgroup_operations_ = subgroup.supportedOperations;
}

bool Features::prepare_for_statistics() {
  head_.features.robustBufferAccess = VK_FALSE;
  v13_.robustImageAccess = VK_FALSE;
  return executables_.pipelineExecutableInfo != VK_FALSE;
}

bool Features::has_extension(std::string_view name) const {
  return std::ranges::find(extensions_, name) != extensions_.end();
}

// This follows the table of capabilities in the Vulkan specification's SPIR-V environment.
bool Features::allows(std::uint32_t capability) const {
  const VkPhysicalDeviceFeatures& v10 = core();
  const auto subgroup = [&](VkSubgroupFeatureFlags bit) { return subgroup_operations_ & bit; };
  using enum spv::Capability;
  const std::pair<spv::Capability, VkBool32> table[] = {
      {Matrix, VK_TRUE},
      {Shader, VK_TRUE},
      {InputAttachment, VK_TRUE},
      {Sampled1D, VK_TRUE},
      {Image1D, VK_TRUE},
      {SampledBuffer, VK_TRUE},
      {ImageBuffer, VK_TRUE},
      {ImageQuery, VK_TRUE},
      {DerivativeControl, VK_TRUE},
      {StorageImageExtendedFormats, VK_TRUE},
      {DeviceGroup, VK_TRUE},
      {Geometry, v10.geometryShader},
      {Tessellation, v10.tessellationShader},
      {Float64, v10.shaderFloat64},
      {Int64, v10.shaderInt64},
      {Int16, v10.shaderInt16},
      {TessellationPointSize, v10.shaderTessellationAndGeometryPointSize},
      {GeometryPointSize, v10.shaderTessellationAndGeometryPointSize},
      {ImageGatherExtended, v10.shaderImageGatherExtended},
      {StorageImageMultisample, v10.shaderStorageImageMultisample},
      {ImageMSArray, v10.shaderStorageImageMultisample},
      {UniformBufferArrayDynamicIndexing, v10.shaderUniformBufferArrayDynamicIndexing},
      {SampledImageArrayDynamicIndexing, v10.shaderSampledImageArrayDynamicIndexing},
      {StorageBufferArrayDynamicIndexing, v10.shaderStorageBufferArrayDynamicIndexing},
      {StorageImageArrayDynamicIndexing, v10.shaderStorageImageArrayDynamicIndexing},
      {ClipDistance, v10.shaderClipDistance},
      {CullDistance, v10.shaderCullDistance},
      {ImageCubeArray, v10.imageCubeArray},
      {SampledCubeArray, v10.imageCubeArray},
      {SampleRateShading, v10.sampleRateShading},
      {InterpolationFunction, v10.sampleRateShading},
      {SparseResidency, v10.shaderResourceResidency},
      {MinLod, v10.shaderResourceMinLod},
      {MultiViewport, v10.multiViewport},
      {StorageImageReadWithoutFormat, v10.shaderStorageImageReadWithoutFormat},
      {StorageImageWriteWithoutFormat, v10.shaderStorageImageWriteWithoutFormat},
      {DrawParameters, v11_.shaderDrawParameters},
      {MultiView, v11_.multiview},
      {VariablePointersStorageBuffer, v11_.variablePointersStorageBuffer},
      {VariablePointers, v11_.variablePointers},
      {StorageBuffer16BitAccess, v11_.storageBuffer16BitAccess},
      {UniformAndStorageBuffer16BitAccess, v11_.uniformAndStorageBuffer16BitAccess},
      {StoragePushConstant16, v11_.storagePushConstant16},
      {StorageInputOutput16, v11_.storageInputOutput16},
      {GroupNonUniform, subgroup(VK_SUBGROUP_FEATURE_BASIC_BIT)},
      {GroupNonUniformVote, subgroup(VK_SUBGROUP_FEATURE_VOTE_BIT)},
      {GroupNonUniformArithmetic, subgroup(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT)},
      {GroupNonUniformBallot, subgroup(VK_SUBGROUP_FEATURE_BALLOT_BIT)},
      {GroupNonUniformShuffle, subgroup(VK_SUBGROUP_FEATURE_SHUFFLE_BIT)},
      {GroupNonUniformShuffleRelative, subgroup(VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT)},
      {GroupNonUniformClustered, subgroup(VK_SUBGROUP_FEATURE_CLUSTERED_BIT)},
      {GroupNonUniformQuad, subgroup(VK_SUBGROUP_FEATURE_QUAD_BIT)},
      {Float16, v12_.shaderFloat16},
      {Int8, v12_.shaderInt8},
      {Int64Atomics, v12_.shaderBufferInt64Atomics},
      {StorageBuffer8BitAccess, v12_.storageBuffer8BitAccess},
      {UniformAndStorageBuffer8BitAccess, v12_.uniformAndStorageBuffer8BitAccess},
      {StoragePushConstant8, v12_.storagePushConstant8},
      {VulkanMemoryModel, v12_.vulkanMemoryModel},
      {VulkanMemoryModelDeviceScope, v12_.vulkanMemoryModelDeviceScope},
      {PhysicalStorageBufferAddresses, v12_.bufferDeviceAddress},
      {ShaderViewportIndex, v12_.shaderOutputViewportIndex},
      {ShaderLayer, v12_.shaderOutputLayer},
      {ShaderNonUniform, v12_.sType != 0},
      {RuntimeDescriptorArray, v12_.runtimeDescriptorArray},
      {InputAttachmentArrayDynamicIndexing, v12_.shaderInputAttachmentArrayDynamicIndexing},
      {UniformTexelBufferArrayDynamicIndexing, v12_.shaderUniformTexelBufferArrayDynamicIndexing},
      {StorageTexelBufferArrayDynamicIndexing, v12_.shaderStorageTexelBufferArrayDynamicIndexing},
      {UniformBufferArrayNonUniformIndexing, v12_.shaderUniformBufferArrayNonUniformIndexing},
      {SampledImageArrayNonUniformIndexing, v12_.shaderSampledImageArrayNonUniformIndexing},
      {StorageBufferArrayNonUniformIndexing, v12_.shaderStorageBufferArrayNonUniformIndexing},
      {StorageImageArrayNonUniformIndexing, v12_.shaderStorageImageArrayNonUniformIndexing},
      {InputAttachmentArrayNonUniformIndexing, v12_.shaderInputAttachmentArrayNonUniformIndexing},
      {UniformTexelBufferArrayNonUniformIndexing,
       v12_.shaderUniformTexelBufferArrayNonUniformIndexing},
      {StorageTexelBufferArrayNonUniformIndexing,
       v12_.shaderStorageTexelBufferArrayNonUniformIndexing},
      {DenormPreserve, float_controls_.shaderDenormPreserveFloat32},
      {DenormFlushToZero, float_controls_.shaderDenormFlushToZeroFloat32},
      {SignedZeroInfNanPreserve, float_controls_.shaderSignedZeroInfNanPreserveFloat32},
      {RoundingModeRTE, float_controls_.shaderRoundingModeRTEFloat32},
      {RoundingModeRTZ, float_controls_.shaderRoundingModeRTZFloat32},
      {DemoteToHelperInvocation, v13_.shaderDemoteToHelperInvocation},
      {DotProductInputAll, v13_.shaderIntegerDotProduct},
      {DotProductInput4x8Bit, v13_.shaderIntegerDotProduct},
      {DotProductInput4x8BitPacked, v13_.shaderIntegerDotProduct},
      {DotProduct, v13_.shaderIntegerDotProduct},
      {AtomicFloat32AddEXT, atomic_float_.shaderBufferFloat32AtomicAdd},
      {AtomicFloat64AddEXT, atomic_float_.shaderBufferFloat64AtomicAdd},
      {AtomicFloat32MinMaxEXT, atomic_float2_.shaderBufferFloat32AtomicMinMax},
      {AtomicFloat64MinMaxEXT, atomic_float2_.shaderBufferFloat64AtomicMinMax},
      {ShaderClockKHR, clock_.shaderSubgroupClock},
      {FragmentShaderSampleInterlockEXT, interlock_.fragmentShaderSampleInterlock},
      {FragmentShaderPixelInterlockEXT, interlock_.fragmentShaderPixelInterlock},
      {FragmentBarycentricKHR, barycentric_.fragmentShaderBarycentric},
      {ComputeDerivativeGroupQuadsNV, derivatives_.computeDerivativeGroupQuads},
      {ComputeDerivativeGroupLinearNV, derivatives_.computeDerivativeGroupLinear},
      {WorkgroupMemoryExplicitLayoutKHR, workgroup_layout_.workgroupMemoryExplicitLayout},
      {TransformFeedback, transform_feedback_.transformFeedback},
      {GeometryStreams, transform_feedback_.geometryStreams},
      {MeshShadingEXT, mesh_.meshShader & mesh_.taskShader},
      {SubgroupBallotKHR, has_extension("VK_EXT_shader_subgroup_ballot")},
      {SubgroupVoteKHR, has_extension("VK_EXT_shader_subgroup_vote")},
      {ShaderViewportIndexLayerEXT, has_extension("VK_EXT_shader_viewport_index_layer")},
      {SampleMaskPostDepthCoverage, has_extension("VK_EXT_post_depth_coverage")},
  };
  return std::ranges::any_of(table, [&](const auto& row) {
    return row.first == static_cast<spv::Capability>(capability) && row.second != VK_FALSE;
  });
}

}  // namespace sinter::device
