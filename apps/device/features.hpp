// What a device offers to shaders.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "device/vulkan.hpp"

namespace sinter::device {

/// The chain of feature structs to create a device with. It points into itself, so it cannot move.
class Features {
 public:
  Features(const Functions& vk, VkPhysicalDevice device, std::uint32_t api_version);
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;

  const VkPhysicalDeviceFeatures2& chain() const { return head_; }
  const VkPhysicalDeviceFeatures& core() const { return head_.features; }
  const std::vector<const char*>& extensions() const { return extensions_; }

  /// Whether a shader may declare this SPIR-V capability. False for one that is not known here.
  bool allows(std::uint32_t capability) const;
  bool has_extension(std::string_view name) const;

  /// Returns whether the device has any. Switches off robust access, which costs instructions that
  /// few applications pay for.
  bool prepare_for_statistics();

 private:
  std::vector<const char*> extensions_;
  VkSubgroupFeatureFlags subgroup_operations_ = 0;
  VkPhysicalDeviceFloatControlsProperties float_controls_{};
  VkPhysicalDeviceFeatures2 head_{};
  VkPhysicalDeviceVulkan11Features v11_{};
  VkPhysicalDeviceVulkan12Features v12_{};
  VkPhysicalDeviceVulkan13Features v13_{};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float_{};
  VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic_float2_{};
  VkPhysicalDeviceShaderClockFeaturesKHR clock_{};
  VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock_{};
  VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentric_{};
  VkPhysicalDeviceComputeShaderDerivativesFeaturesNV derivatives_{};
  VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR workgroup_layout_{};
  VkPhysicalDeviceTransformFeedbackFeaturesEXT transform_feedback_{};
  VkPhysicalDeviceMeshShaderFeaturesEXT mesh_{};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables_{};
  VkPhysicalDeviceRasterizationOrderAttachmentAccessFeaturesEXT rasterization_order_{};
  VkPhysicalDeviceDepthClipControlFeaturesEXT depth_clip_control_{};
};

}  // namespace sinter::device
