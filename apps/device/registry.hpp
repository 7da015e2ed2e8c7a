// What Vulkan's registry says of formats, and of what shaders need of a device.
// tools/vulkan/generate.py makes the tables from the vk.xml that goes with the build's headers.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "device/vulkan.hpp"

namespace sinter::device::registry {

/// Names of versions, extensions, features and properties: "a+b,c" is met by a with b, or by c.
using Needs = std::string_view;

struct Capability {
  std::uint32_t capability;
  Needs needs;
};

struct Extension {
  const char* name;
  Needs needs;
};

struct FeatureStruct {
  VkStructureType type;
  Needs needs;
  /// The version whose own struct holds the same features. A chain may not have both.
  std::string_view gathered_by;
  /// Its VkBool32 members, in order, between commas.
  std::string_view members;
};

struct SubgroupOperation {
  std::string_view name;
  VkSubgroupFeatureFlags bit;
};

struct FloatControl {
  std::string_view name;
  VkBool32 VkPhysicalDeviceFloatControlsProperties::*member;
};

struct Format {
  VkFormat format;
  /// Such as "R8G8_UINT".
  std::string_view name;
  VkImageAspectFlags aspects;
  /// SPIR-V's ImageFormat, and its name there.
  std::uint32_t image_format;
  std::string_view image_format_name;
};

/// The format of red and the channels after it, each of `bits` and of a kind such as "UINT".
const Format& format_with(std::size_t channels, std::size_t bits, std::string_view kind);
/// The UINT format of that size that has the widest channels.
const Format& plain_format(std::size_t bytes);

/// Those that are not compressed.
extern const std::span<const Format> kFormats;
extern const std::span<const Capability> kCapabilities;
extern const std::span<const Extension> kSpirvExtensions;
/// Those that a shader or the rig may need. Each comes after those that it needs.
extern const std::span<const Extension> kDeviceExtensions;
extern const std::span<const FeatureStruct> kFeatureStructs;
extern const std::span<const SubgroupOperation> kSubgroupOperations;
extern const std::span<const FloatControl> kFloatControls;
/// The members of VkPhysicalDeviceFeatures.
extern const std::string_view kCoreFeatures;

}  // namespace sinter::device::registry
