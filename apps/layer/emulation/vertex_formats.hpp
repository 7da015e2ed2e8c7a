// Vertex formats that the device lacks are fetched as plain bits, and converted in the shader.
#pragma once

#include "layer/context.hpp"

namespace sinter::layer {

/// Every device lacks some formats, such as sRGB. So `missing` counts only those that programs look
/// for: of 8 or 16 bits a channel in RGBA order, and A2B10G10R10 as floats.
bool lowers_vertex_formats(const Instance& instance, VkPhysicalDevice physical);

/// If some format is fetched in two parts, keeps back what the second parts need, so that every
/// attribute can have that format.
void reserve_attributes(const Instance& instance, VkPhysicalDevice physical,
                        VkPhysicalDeviceLimits& limits);

/// For the queries of a physical device.
Hooks vertex_format_hooks();

struct VertexPlan {
  /// All the attributes that the device is to fetch. Empty if they are the program's own.
  std::vector<VkVertexInputAttributeDescription> attributes;
  /// The device could not fetch the program's own.
  bool is_needed = false;
};

/// Adds to the job the attributes that the device lacks or, if SINTER_LOWER names them, all those
/// that take any converting.
VertexPlan plan_vertex_formats(const Device& device, const VkGraphicsPipelineCreateInfo& info,
                               Job& job);
void use_vertex_plan(const VertexPlan& plan, Copies& copies, VkGraphicsPipelineCreateInfo& info);

}  // namespace sinter::layer
