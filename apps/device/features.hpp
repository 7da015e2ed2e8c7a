// What a device offers to shaders.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <set>
#include <string>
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
  std::uint32_t subgroup_size() const { return subgroup_size_; }
  VkShaderStageFlags subgroup_stages() const { return subgroup_stages_; }

  /// Whether a version, extension, feature or property is enabled, by its name in Vulkan.
  bool has(std::string_view name) const { return enabled_.contains(name); }
  /// Whether a shader may declare this SPIR-V capability.
  bool allows(std::uint32_t capability) const;

  /// These throw `Unsupported`, which says whether the device or Sinter lacks something.
  void require_capability(std::uint32_t capability, std::string_view name) const;
  void require_spirv_extension(std::string_view name) const;

  /// Returns whether the device has any. Switches off robust access, which costs instructions that
  /// few applications pay for.
  bool prepare_for_statistics();

 private:
  void enable_extensions(const Functions& vk, VkPhysicalDevice device);
  void enable_features(const Functions& vk, VkPhysicalDevice device);
  void read_properties(const Functions& vk, VkPhysicalDevice device);
  void disable(std::string_view feature);
  bool meets(std::string_view needs) const;
  void require(std::string_view needs, const std::string& subject) const;

  std::set<std::string_view> enabled_;
  /// Extensions that the device has, and that are not enabled.
  std::set<std::string_view> withheld_;
  std::vector<const char*> extensions_;
  std::uint32_t subgroup_size_ = 0;
  VkShaderStageFlags subgroup_stages_ = 0;
  VkPhysicalDeviceFeatures2 head_{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  /// Each is a VkBaseOutStructure, and then room for its flags.
  std::list<std::vector<VkBaseOutStructure>> structs_;
  /// Where the chain holds each feature.
  std::multimap<std::string_view, std::byte*> flags_;
};

}  // namespace sinter::device
