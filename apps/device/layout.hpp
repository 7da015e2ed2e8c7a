// Plain data that describes what shaders run against, and what one run is given.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "device/vulkan.hpp"

namespace sinter::device {

using Bytes = std::vector<std::byte>;

/// An index into `Layout::resources`.
using ResourceId = std::uint32_t;

struct ImageShape {
  VkImageViewType view = VK_IMAGE_VIEW_TYPE_2D;
  VkExtent3D extent = {1, 1, 1};
  std::uint32_t layers = 1;
  std::uint32_t levels = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  VkComponentMapping components = {};
  /// It is then wholly resident.
  bool is_sparse = false;

  VkExtent3D level_extent(std::uint32_t level) const;
  /// In all layers.
  std::uint32_t level_texels(std::uint32_t level) const;
  /// In all layers and levels.
  std::uint32_t texels() const;
};

/// A buffer or an image. An image's bytes are tightly packed: level, layer, z, y, x.
struct Resource {
  /// Zero for a multisampled image, which cannot be copied to or from.
  std::size_t bytes = 0;
  /// For images and texel buffers.
  VkFormat format = VK_FORMAT_UNDEFINED;
  std::optional<ImageShape> image;
  /// Whether a run returns its contents.
  bool read_back = false;
  /// For a buffer that is reached by its address: where it starts in the context's arena.
  std::optional<std::size_t> arena_offset = {};
};

struct Descriptor {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkShaderStageFlags stages = 0;
  /// One for each array element. For a sampler only their number matters.
  std::vector<ResourceId> resources;
  /// Whether its sampler compares depth.
  bool compare = false;
  /// Its sampler, if not one that the rig chooses.
  std::optional<VkSamplerCreateInfo> sampler = {};
  /// If not empty, one for the sampler of each element.
  std::vector<VkSamplerAddressMode> address_modes = {};
};

/// Attachments are listed by location or index, with gaps.
using Attachments = std::vector<std::optional<ResourceId>>;

/// Fixed-function state. Nothing is culled, and the depth test always passes.
struct Graphics {
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  std::uint32_t patch_size = 0;
  std::optional<ResourceId> vertex_buffer;
  std::uint32_t vertex_stride = 0;
  std::vector<VkVertexInputAttributeDescription> attributes;
  /// A draw is one workgroup of a task or mesh stage, and has no vertices.
  bool has_mesh = false;
  bool rasterize = true;
  /// Without it, primitives are clipped in depth.
  bool clamp_depth = true;
  bool negative_one_to_one = false;
  float min_depth = 0;
  float max_depth = 1;
  float depth_bias_slope = 0;
  float depth_bias_clamp = 0;
  /// The viewport has a negative height.
  bool flip_viewport = false;
  VkFrontFace front_face = VK_FRONT_FACE_COUNTER_CLOCKWISE;
  /// Adds the first attachment's second source, scaled by the destination, to its first.
  bool dual_source = false;
  /// By location. Other attachments are replaced.
  std::map<std::uint32_t, VkPipelineColorBlendAttachmentState> blends;
  std::array<float, 4> blend_constants{};
  std::optional<VkLogicOp> logic_op;
  /// A stencil test keeps later fragments from a pixel. The depth format must have a stencil.
  bool first_fragment_only = false;
  VkExtent2D extent = {1, 1};
  Attachments inputs;
  Attachments colours;
  std::optional<ResourceId> depth;
  /// The buffers for transform feedback, by their number.
  Attachments feedback;
};

struct Layout {
  std::vector<Resource> resources;
  std::vector<Descriptor> descriptors;
  std::uint32_t push_constant_bytes = 0;
  std::optional<Graphics> graphics;

  /// Null if nothing is bound there.
  const Descriptor* find(std::uint32_t set, std::uint32_t binding) const;
  Descriptor* find(std::uint32_t set, std::uint32_t binding);
};

struct Shader {
  VkShaderStageFlagBits stage;
  std::vector<std::uint32_t> spirv;
  std::string entry_point = "main";
  /// Only SPIR-V 1.6 gets them without asking.
  bool needs_whole_subgroups = false;
};

struct SpecializationData {
  std::vector<VkSpecializationMapEntry> entries;
  Bytes data;
};

/// Everything that may change from run to run.
struct Inputs {
  /// The initial bytes of every resource, attachments included.
  std::vector<Bytes> resources;
  Bytes push_constants;
  /// Filter linearly where the format allows it.
  bool linear = false;
};

/// A dispatch or a draw.
struct Launch {
  VkPipeline pipeline{};
  /// Absent for a draw.
  std::optional<std::array<std::uint32_t, 3>> workgroups;
  std::uint32_t vertices = 0;
  std::uint32_t instance = 0;
  std::uint32_t instances = 1;
};

/// The final bytes of each resource; empty for those that are not read back.
using Outputs = std::vector<Bytes>;

}  // namespace sinter::device
