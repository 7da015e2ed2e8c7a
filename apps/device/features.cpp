#include "device/features.hpp"

#include <algorithm>
#include <cstring>

#include "device/registry.hpp"

namespace sinter::device {
namespace {

constexpr std::string_view kVersions[] = {"VK_VERSION_1_0", "VK_VERSION_1_1", "VK_VERSION_1_2",
                                          "VK_VERSION_1_3"};

constexpr std::string_view kWithheld[] = {
    // These may not be enabled beside their successors.
    "VK_EXT_buffer_device_address", "VK_EXT_fragment_density_map", "VK_NV_shading_rate_image",
    // These need pipelines or descriptors that the rig does not make.
    "VK_KHR_ray_tracing_pipeline", "VK_NV_ray_tracing", "VK_EXT_descriptor_heap"};

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
  }
  return parts;
}

/// Empty for a capability that the registry does not list.
registry::Needs needs_of(std::uint32_t capability) {
  const auto row =
      std::ranges::find(registry::kCapabilities, capability, &registry::Capability::capability);
  return row == registry::kCapabilities.end() ? "" : row->needs;
}

}  // namespace

Features::Features(const Functions& vk, VkPhysicalDevice device, std::uint32_t api_version) {
  for (std::uint32_t minor = 0; minor < std::size(kVersions); ++minor) {
    if (minor <= VK_API_VERSION_MINOR(api_version)) enabled_.insert(kVersions[minor]);
  }
  enable_extensions(vk, device);
  enable_features(vk, device);
  read_properties(vk, device);
}

void Features::enable_extensions(const Functions& vk, VkPhysicalDevice device) {
  const auto offered =
      enumerate<VkExtensionProperties>(vk.EnumerateDeviceExtensionProperties, device, nullptr);
  for (const registry::Extension& extension : registry::kDeviceExtensions) {
    const std::string_view name = extension.name;
    if (std::ranges::count(offered, name, &VkExtensionProperties::extensionName) == 0) continue;
    if (std::ranges::count(kWithheld, name) != 0 || !meets(extension.needs)) {
      withheld_.insert(name);
    } else {
      enabled_.insert(name);
      extensions_.push_back(extension.name);
    }
  }
}

void Features::enable_features(const Functions& vk, VkPhysicalDevice device) {
  const auto add_flags = [&](const std::vector<std::string_view>& members, void* first) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      flags_.emplace(members[i], static_cast<std::byte*>(first) + i * sizeof(VkBool32));
    }
  };
  add_flags(split(registry::kCoreFeatures, ','), &head_.features);
  for (const registry::FeatureStruct& row : registry::kFeatureStructs) {
    if (!meets(row.needs) || has(row.gathered_by)) continue;
    const auto members = split(row.members, ',');
    auto& storage = structs_.emplace_back(1 + members.size());
    storage.front() = {row.type, static_cast<VkBaseOutStructure*>(head_.pNext)};
    head_.pNext = storage.data();
    add_flags(members, storage.data() + 1);
  }
  vk.GetPhysicalDeviceFeatures2(device, &head_);
  for (const auto& [name, place] : flags_) {
    VkBool32 flag = VK_FALSE;
    std::memcpy(&flag, place, sizeof flag);
    if (flag != VK_FALSE) enabled_.insert(name);
  }
  if (!has("primitiveFragmentShadingRate")) disable("primitiveFragmentShadingRateMeshShader");
}

void Features::read_properties(const Functions& vk, VkPhysicalDevice device) {
  VkPhysicalDeviceFloatControlsProperties floats{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  VkPhysicalDeviceSubgroupProperties subgroup{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
      .pNext = meets("VK_VERSION_1_2,VK_KHR_shader_float_controls") ? &floats : nullptr};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &subgroup};
  vk.GetPhysicalDeviceProperties2(device, &properties);
  subgroup_size_ = subgroup.subgroupSize;
  subgroup_stages_ = subgroup.supportedStages;
  for (const auto& [name, bit] : registry::kSubgroupOperations) {
    if ((subgroup.supportedOperations & bit) != 0) enabled_.insert(name);
  }
  for (const auto& [name, member] : registry::kFloatControls) {
    if (floats.*member != VK_FALSE) enabled_.insert(name);
  }
}

void Features::disable(std::string_view feature) {
  enabled_.erase(feature);
  for (const auto& [name, place] : flags_) {
    if (name == feature) std::memset(place, 0, sizeof(VkBool32));
  }
}

bool Features::prepare_for_statistics() {
  disable("robustBufferAccess");
  disable("robustImageAccess");
  disable("cooperativeMatrixRobustBufferAccess");
  return has("pipelineExecutableInfo");
}

bool Features::meets(std::string_view needs) const {
  return std::ranges::any_of(split(needs, ','), [&](std::string_view way) {
    return std::ranges::all_of(split(way, '+'), [&](std::string_view name) { return has(name); });
  });
}

bool Features::allows(std::uint32_t capability) const { return meets(needs_of(capability)); }

void Features::require(std::string_view needs, const std::string& subject) const {
  if (meets(needs)) return;
  if (needs.empty()) {
    throw Unsupported("Sinter was built with the headers of Vulkan 1." +
                      std::to_string(VK_API_VERSION_MINOR(VK_HEADER_VERSION_COMPLETE)) + "." +
                      std::to_string(VK_HEADER_VERSION) + ", which do not know " + subject);
  }
  std::set<std::string_view> missing;
  for (const std::string_view way : split(needs, ',')) {
    const auto names = split(way, '+');
    for (const std::string_view name : names) {
      if (!withheld_.contains(name)) continue;
      throw Unsupported("Sinter cannot use " + std::string(name) + ", which " + subject + " needs");
    }
    missing.insert(*std::ranges::find_if(names, [&](std::string_view name) { return !has(name); }));
  }
  std::string list;
  for (const std::string_view name : missing) list.append(list.empty() ? "" : " or ").append(name);
  throw Unsupported(subject + " needs " + list + ", which the device lacks");
}

void Features::require_capability(std::uint32_t capability, std::string_view name) const {
  require(needs_of(capability), "the capability " + std::string(name));
}

void Features::require_spirv_extension(std::string_view name) const {
  // Older compilers write this name, and drivers take it as that of its successor.
  if (name == "SPV_EXT_physical_storage_buffer") name = "SPV_KHR_physical_storage_buffer";
  const auto row = std::ranges::find(registry::kSpirvExtensions, name, &registry::Extension::name);
  require(row == registry::kSpirvExtensions.end() ? "" : row->needs,
          "the extension " + std::string(name));
}

}  // namespace sinter::device
