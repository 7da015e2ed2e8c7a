// A view has the format's own size and alignment, so it is fetched from just the bytes that the
// program's attribute has. Vulkan promises UINT formats of one, two and four channels, but not of
// three narrow ones. Those are fetched in two parts, the second at a Location kept back.

#include "layer/emulation/vertex_formats.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace sinter::layer {
namespace {

using AttributeInfo = VkVertexInputAttributeDescription;

constexpr std::uint32_t kLeastAttributes = 16;
constexpr std::uint32_t kLeastAttributeOffset = 2047;
constexpr std::uint32_t kMostFirstPartBytes = 4;

/// A packed format counts as one channel.
struct VertexLayout {
  std::uint32_t channels;
  std::uint32_t channel_bytes;
  bool is_common;

  /// The UINT format with `count` such channels.
  VkFormat view(std::uint32_t count) const {
    std::string name;
    for (const char channel : std::string_view("RGBA", count)) {
      name.append(1, channel).append(std::to_string(8 * channel_bytes));
    }
    return static_cast<VkFormat>(state::find_format(name + "_UINT").value());
  }
};

/// From a name such as "R16G16_SNORM" or "R5G6B5_UNORM_PACK16".
VertexLayout layout_named(const std::string& name) {
  const bool is_linear = name.find("SRGB") == name.npos;
  if (const std::size_t at = name.find("_PACK"); at != name.npos) {
    return {1, static_cast<std::uint32_t>(std::stoul(name.substr(at + 5))) / 8,
            name.starts_with("A2B10") && name.find("INT") == name.npos};
  }
  const auto is_letter = [](char c) { return c > '9'; };
  const auto channels = std::ranges::count_if(name.substr(0, name.find('_')), is_letter);
  return {static_cast<std::uint32_t>(channels),
          static_cast<std::uint32_t>(std::stoul(name.substr(1))) / 8,
          is_linear && name.starts_with('R')};
}

/// The formats of Vulkan 1.0 that the library reads, but for those of 32-bit channels, which every
/// device has.
const std::map<VkFormat, VertexLayout>& vertex_layouts() {
  static const auto& layouts = *new auto([] {
    std::map<VkFormat, VertexLayout> found;
    for (const std::string& name : state::format_names()) {
      const std::uint32_t format = state::find_format(name).value();
      if (format > VK_FORMAT_E5B9G9R9_UFLOAT_PACK32 || name.starts_with("R32")) continue;
      found.emplace(static_cast<VkFormat>(format), layout_named(name));
    }
    return found;
  }());
  return layouts;
}

bool can_fetch(const InstanceFunctions& next, VkPhysicalDevice physical, VkFormat format) {
  VkFormatProperties properties;
  next.GetPhysicalDeviceFormatProperties(physical, format, &properties);
  return (properties.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) != 0;
}

bool has_whole_view(const Instance& instance, VkPhysicalDevice physical,
                    const VertexLayout& layout) {
  return can_fetch(instance.next, physical, layout.view(layout.channels));
}

/// Half of its Locations must still be as many as Vulkan promises.
bool can_fetch_in_parts(const Instance& instance, VkPhysicalDevice physical) {
  VkPhysicalDeviceProperties properties;
  instance.next.GetPhysicalDeviceProperties(physical, &properties);
  return properties.limits.maxVertexInputAttributes >= 2 * kLeastAttributes;
}

bool can_emulate(const Instance& instance, VkPhysicalDevice physical, const VertexLayout& layout) {
  return has_whole_view(instance, physical, layout) || can_fetch_in_parts(instance, physical);
}

/// The buffer feature that the layer adds to a format, if any.
VkFormatFeatureFlags emulated_features(const Instance& instance, VkPhysicalDevice physical,
                                       VkFormat format) {
  const auto layout = vertex_layouts().find(format);
  const bool is_offered = layout != vertex_layouts().end() &&
                          lowers_vertex_formats(instance, physical) &&
                          can_emulate(instance, physical, layout->second);
  return is_offered ? VkFormatFeatureFlags{VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT} : 0;
}

void get_format(Instance& instance, VkPhysicalDevice physical, VkFormat format,
                VkFormatProperties* out) {
  instance.next.GetPhysicalDeviceFormatProperties(physical, format, out);
  out->bufferFeatures |= emulated_features(instance, physical, format);
}

void get_format2(Instance& instance, VkPhysicalDevice physical, VkFormat format,
                 VkFormatProperties2* out) {
  instance.next.GetPhysicalDeviceFormatProperties2(physical, format, out);
  const VkFormatFeatureFlags added = emulated_features(instance, physical, format);
  out->formatProperties.bufferFeatures |= added;
  if (auto* wide = find_in_output<VkFormatProperties3>(out)) wide->bufferFeatures |= added;
}

class VertexPlanner {
 public:
  VertexPlanner(const Device& device, std::span<const AttributeInfo> attributes)
      : device_(device), attributes_(attributes) {
    for (const AttributeInfo& attribute : attributes) {
      taken_.insert(attribute.location);
      const bool is_wide = attribute.format >= VK_FORMAT_R64G64B64_UINT &&
                           attribute.format <= VK_FORMAT_R64G64B64A64_SFLOAT;
      if (is_wide) taken_.insert(attribute.location + 1);
    }
  }

  VertexPlan run(Job& job) {
    for (const AttributeInfo& attribute : attributes_) {
      plan_.attributes.push_back(attribute);
      const auto layout = vertex_layouts().find(attribute.format);
      if (layout == vertex_layouts().end()) continue;
      const VkFormat view = layout->second.view(layout->second.channels);
      const bool is_lacking = !fetches(attribute.format);
      plan_.is_needed |= is_lacking;
      if (!is_lacking && (!device_.emulation.forces.vertex_formats || view == attribute.format))
        continue;
      if (fetches(view)) {
        convert(attribute, view);
      } else if (is_lacking && !convert_three(attribute, layout->second)) {
        job.obstacle = "the third channel of a vertex attribute is beyond the device's limits";
      }
    }
    if (converted_.empty()) plan_.attributes.clear();
    job.lowerings.vertex_formats = !converted_.empty();
    job.state.vertex_attributes = std::move(converted_);
    return std::move(plan_);
  }

 private:
  bool fetches(VkFormat format) const {
    return can_fetch(device_.instance->next, device_.physical, format);
  }

  void convert(const AttributeInfo& attribute, VkFormat view) {
    converted_.push_back({attribute.location, attribute.format, view});
    plan_.attributes.back().format = view;
  }

  bool convert_three(const AttributeInfo& attribute, const VertexLayout& layout) {
    const VkPhysicalDeviceLimits& limits = device_.emulation.limits;
    const std::uint32_t offset = attribute.offset + 2 * layout.channel_bytes;
    // From the top, which the program is not offered.
    std::uint32_t end = limits.maxVertexInputAttributes;
    while (end != 0 && taken_.contains(end - 1)) --end;
    if (end == 0 || offset > limits.maxVertexInputAttributeOffset) return false;
    convert(attribute, layout.view(2));
    taken_.insert(end - 1);
    converted_.push_back({end - 1, VK_FORMAT_UNDEFINED, layout.view(1)});
    plan_.attributes.push_back({end - 1, attribute.binding, layout.view(1), offset});
    return true;
  }

  const Device& device_;
  std::span<const AttributeInfo> attributes_;
  std::set<std::uint32_t> taken_;
  std::vector<state::VertexAttribute> converted_;
  VertexPlan plan_;
};

}  // namespace

bool lowers_vertex_formats(const Instance& instance, VkPhysicalDevice physical) {
  if (instance.settings.lower.vertex_formats) return true;
  return instance.settings.lowers_missing &&
         std::ranges::any_of(vertex_layouts(), [&](const auto& row) {
           return row.second.is_common && !can_fetch(instance.next, physical, row.first) &&
                  can_emulate(instance, physical, row.second);
         });
}

void reserve_attributes(const Instance& instance, VkPhysicalDevice physical,
                        VkPhysicalDeviceLimits& limits) {
  const auto needs_parts = [&](const auto& row) {
    return !can_fetch(instance.next, physical, row.first) &&
           !has_whole_view(instance, physical, row.second);
  };
  if (!can_fetch_in_parts(instance, physical) ||
      std::ranges::none_of(vertex_layouts(), needs_parts))
    return;
  limits.maxVertexInputAttributes /= 2;
  limits.maxVertexInputAttributeOffset =
      std::max(limits.maxVertexInputAttributeOffset - kMostFirstPartBytes, kLeastAttributeOffset);
}

Hooks vertex_format_hooks() {
  return {SINTER_HOOK(GetPhysicalDeviceFormatProperties, get_format),
          SINTER_HOOK(GetPhysicalDeviceFormatProperties2, get_format2)};
}

VertexPlan plan_vertex_formats(const Device& device, const VkGraphicsPipelineCreateInfo& info,
                               Job& job) {
  // A mesh pipeline's pointer is to be ignored.
  if (std::ranges::count(job.shaders, VK_SHADER_STAGE_VERTEX_BIT, &Shader::stage) == 0) return {};
  const VkPipelineVertexInputStateCreateInfo& input = *info.pVertexInputState;
  return VertexPlanner(device,
                       {input.pVertexAttributeDescriptions, input.vertexAttributeDescriptionCount})
      .run(job);
}

void use_vertex_plan(const VertexPlan& plan, Copies& copies, VkGraphicsPipelineCreateInfo& info) {
  if (plan.attributes.empty()) return;
  VkPipelineVertexInputStateCreateInfo& input = copies.edit(info.pVertexInputState);
  input.pVertexAttributeDescriptions = plan.attributes.data();
  input.vertexAttributeDescriptionCount = count_of(plan.attributes);
  // The plan does not last until the driver is called.
  copies.edit(input.pVertexAttributeDescriptions, plan.attributes.size());
}

}  // namespace sinter::layer
