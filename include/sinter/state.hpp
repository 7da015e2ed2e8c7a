// Compile fixed-function state into shaders. docs/state.md describes each part.
//
// Members are named as in Vulkan where it has them, and a `std::uint32_t` whose comment names a
// Vulkan enumeration holds that enumeration's values. What is left at its default is off.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinter/bindings.hpp"
#include "sinter/sinter.hpp"

namespace sinter {
namespace state {

inline constexpr std::uint32_t kMaxAttachments = 8;
inline constexpr std::uint32_t kMaxClipPlanes = 8;

/// Where the shader finds one or more consecutive 32-bit floats.
struct Value {
  enum class From : std::uint32_t {
    Literal = SINTER_FROM_LITERAL,
    SpecializationConstant = SINTER_FROM_SPECIALIZATION_CONSTANT,
    PushConstant = SINTER_FROM_PUSH_CONSTANT,
    UniformBuffer = SINTER_FROM_UNIFORM_BUFFER,
  };

  From from = From::Literal;
  /// The literals, or the defaults of the specialisation constants. Missing ones are 0.
  std::vector<float> values;
  /// The SpecId of the first float. The others follow it.
  std::uint32_t constant_id = 0;
  /// Of a uniform buffer, which may be one that the shader already has.
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// In bytes: a multiple of 4 for one float, and of 16 for more.
  std::uint32_t offset = 0;
};

/// An enumerant, a mask or a switch, which is fixed or comes at run time.
struct Integer {
  Value::From from = Value::From::Literal;
  /// The literal, or the default of the specialisation constant.
  std::uint32_t value = 0;
  /// Where its 32-bit word is, as for a `Value`. Several integers may share a word.
  std::uint32_t constant_id = 0;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::uint32_t offset = 0;
  /// Its bits in that word. A count of 0 takes all from the first on.
  std::uint32_t first_bit = 0;
  std::uint32_t bit_count = 0;
};

/// As VkComponentMapping: a VkComponentSwizzle each for red, green, blue and alpha.
using Swizzle = std::array<std::uint32_t, 4>;

/// How the shader reads what an attachment holds.
struct Destination {
  enum class Read : std::uint32_t {
    InputAttachment = SINTER_READ_INPUT_ATTACHMENT,
    /// Under fragment interlock. The shader also writes the image, and not the attachment.
    StorageImage = SINTER_READ_STORAGE_IMAGE,
    /// A sampled image that holds a copy made before the draw.
    SampledCopy = SINTER_READ_SAMPLED_COPY,
  };

  Read read = Read::InputAttachment;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// By default the lowest that is free.
  std::optional<std::uint32_t> input_attachment_index;
};

struct Attachment {
  /// VkFormat.
  std::uint32_t format = 0;
  /// VkFormat. If not 0, the attachment is really of this UINT format, of the same size, and the
  /// shader packs `format` into it.
  std::uint32_t view_format = 0;
  /// The alpha channel is padding, as in OpenGL's RGB formats, and reads as 1.
  bool padding_alpha = false;
  bool blend_enable = false;
  /// VkBlendFactor and VkBlendOp.
  std::uint32_t src_color_blend_factor = 0;
  std::uint32_t dst_color_blend_factor = 0;
  std::uint32_t color_blend_op = 0;
  std::uint32_t src_alpha_blend_factor = 0;
  std::uint32_t dst_alpha_blend_factor = 0;
  std::uint32_t alpha_blend_op = 0;
  /// VkColorComponentFlags.
  std::uint32_t color_write_mask = 0xF;
  /// Needed only if the result depends on it. Without one, the device applies the write mask.
  std::optional<Destination> destination;

  /// The one with which the image would be sampled. Writing undoes it.
  Swizzle swizzle = {};
  /// The shader only swizzles, and the device blends, masks and does the logic op.
  bool blend_on_device = false;

  /// Each of these, if given, takes the place of the member that it is named after.
  std::optional<Integer> dynamic_blend_enable;
  std::optional<Integer> dynamic_src_color_blend_factor;
  std::optional<Integer> dynamic_dst_color_blend_factor;
  std::optional<Integer> dynamic_color_blend_op;
  std::optional<Integer> dynamic_src_alpha_blend_factor;
  std::optional<Integer> dynamic_dst_alpha_blend_factor;
  std::optional<Integer> dynamic_alpha_blend_op;
  std::optional<Integer> dynamic_color_write_mask;
};

/// What happens to a fragment's colours, in the order of the members.
struct ColorOutput {
  /// Location 0 is the colour of every named attachment, as gl_FragColor is.
  bool broadcast_color = false;
  /// Saturate float colours.
  bool clamp_fragment_color = false;

  /// VkSampleCountFlagBits.
  std::uint32_t rasterization_samples = 1;
  /// The pipeline shades every sample anyway. Otherwise, where reading the destination makes it do
  /// so, inputs are still taken at the pixel's centre.
  bool sample_shading_enable = false;
  bool alpha_to_coverage_enable = false;
  bool alpha_to_one_enable = false;
  /// As in OpenGL, alpha-to-one applies to every colour and to the second source.
  bool alpha_to_one_all_colors = false;

  struct AlphaTest {
    /// VkCompareOp.
    std::uint32_t compare_op = 7;
    Value reference;
  };
  std::optional<AlphaTest> alpha_test;

  /// An attachment without a value is left to the device.
  std::array<std::optional<Attachment>, kMaxAttachments> attachments;
  /// Empty, or one for each attachment.
  std::vector<bool> color_write_enables;
  bool logic_op_enable = false;
  /// VkLogicOp.
  std::uint32_t logic_op = 0;
  Value blend_constants;
  /// Clamp the factors as well as the sources, as Vulkan's text says. It matters for SNORM alone.
  bool clamp_blend_factors = false;
  /// For the advanced equations.
  bool src_premultiplied = false;
  bool dst_premultiplied = false;
  /// VkBlendOverlapEXT.
  std::uint32_t blend_overlap = 0;

  /// If given, these take the place of the compare op of `alpha_test`, and of the members that they
  /// are named after.
  std::optional<Integer> dynamic_alpha_compare_op;
  std::optional<Integer> dynamic_logic_op_enable;
  std::optional<Integer> dynamic_logic_op;
  /// VkBlendOp: the advanced equations that the ops may be, where both come at run time.
  std::vector<std::uint32_t> advanced_blend_ops;
};

struct Clipping {
  /// Bit i enables plane i or, if the shader writes ClipDistance itself, distance i.
  std::optional<std::uint32_t> enable_mask;
  /// Four floats for each plane, up to the highest that is enabled.
  std::optional<Value> planes;
  /// The output that the planes test instead of Position: by name or else by Location.
  std::string clip_vertex;
  std::optional<std::uint32_t> clip_vertex_location;

  /// Carry clip distances as varyings, and discard in the fragment shader.
  bool as_varyings = false;
  /// The first Location of those varyings, which take one for every four distances. It and
  /// `enable_mask` are needed unless both stages are lowered together.
  std::optional<std::uint32_t> location;
};

struct Culling {
  /// Carry cull distances as varyings, and discard in the fragment shader.
  bool as_varyings = false;
  /// The most distances that there are, and the first Location of their varyings, which take one
  /// for every two. They are needed unless both stages are lowered together.
  std::optional<std::uint32_t> count;
  std::optional<std::uint32_t> location;
};

/// Turns the picture for a swapchain's transform, and hides that from the fragment shader.
struct PreRotation {
  /// VkSurfaceTransformFlagBitsKHR.
  std::uint32_t pre_transform = 1;
  /// Of the real framebuffer. They are needed only if the shader reads FragCoord.
  std::optional<Value> width;
  std::optional<Value> height;
  /// The viewports have negative heights, before and after they are turned.
  bool negative_viewport_height = false;
};

/// What `depthClampEnable` does. The fragment shader works out the depth, so it needs to know more.
struct DepthClamp {
  /// Of the viewports. By default 0 and 1.
  std::optional<Value> min_depth;
  std::optional<Value> max_depth;
  /// In units of depth, as under VK_DEPTH_BIAS_REPRESENTATION_FLOAT_EXT.
  std::optional<Value> depth_bias_constant_factor;
  std::optional<Value> depth_bias_clamp;
  std::optional<Value> depth_bias_slope_factor;
  /// Of the varying that carries the depth. It is needed unless both stages are lowered together.
  std::optional<std::uint32_t> location;
};

/// What happens between the last vertex and the start of the fragment shader. Colours and texture
/// coordinates are named by their Locations.
struct Rasterization {
  Clipping clipping;
  /// The shader's clip space has depths from -w to w.
  bool negative_one_to_one = false;
  /// Turn the picture upside down, and hide that from the fragment shader. The value is the
  /// framebuffer's height.
  std::optional<Value> flip_y;
  bool pixel_center_integer = false;

  struct PointSize {
    /// Written instead of the shader's own. Without it, a shader that writes none gets 1.
    std::optional<Value> size;
    std::optional<Value> min;
    std::optional<Value> max;
  };
  std::optional<PointSize> point_size;
  /// Fragment inputs that become (PointCoord, 0, 1).
  std::vector<std::uint32_t> point_sprite_locations;

  /// Outputs to saturate.
  std::vector<std::uint32_t> clamp_color_locations;
  /// Fragment inputs that become Flat, unless they have a qualifier already.
  std::vector<std::uint32_t> flat_shading_locations;
  struct TwoSidedColor {
    std::uint32_t front_location = 0;
    std::uint32_t back_location = 0;
  };
  std::vector<TwoSidedColor> two_sided_colors;

  Culling culling;
  /// After `flip_y`.
  std::optional<PreRotation> pre_rotation;
  std::optional<DepthClamp> depth_clamp;
};

/// A vertex input that the device fetches as plain bits.
struct VertexAttribute {
  std::uint32_t location = 0;
  /// VkFormat, or a value from `find_format`. If 0, this fetches the further channels of the
  /// attribute before it, at a Location that the shader does not use.
  std::uint32_t format = 0;
  /// VkFormat: the UINT format that is really fetched, which is at least as large. By default the
  /// one of the same size that has the widest channels.
  std::uint32_t view_format = 0;
};

/// The state of the sampler and the image view at one binding, or at each element of an array.
/// docs/samplers.md says how to make them afterwards.
struct Sampler {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// Of the view. All else is of the sampler.
  Swizzle components = {};
  std::optional<Value> mip_lod_bias;

  struct BorderColor {
    /// Converted, if the image holds integers.
    Value float32;
    /// Or else the bits of four integers.
    std::vector<std::uint32_t> uint32;
    /// A free binding, for a second sampler.
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
  };
  std::optional<BorderColor> custom_border_color;

  /// Clamp the reference of a comparison to 0..1, as a device does for a UNORM format.
  bool clamp_reference = false;
  /// The shader compares, with this VkCompareOp, and filters.
  bool compare_enable = false;
  Integer compare_op;

  /// VkFilter and VkSamplerMipmapMode. These and the rest only describe the sampler, for a
  /// comparison, and for a query of the level of a cube with a bias.
  std::uint32_t mag_filter = 0;
  std::uint32_t min_filter = 0;
  std::optional<std::uint32_t> mipmap_mode;
  std::optional<Value> min_lod;
  std::optional<Value> max_lod;
  bool anisotropy_enable = false;
};

/// The VkFormat of a name such as "R8G8B8A8_UNORM", if Sinter can convert it. Vulkan lacks the
/// 32-bit UNORM, SNORM and scaled formats, which get values of Sinter's own.
std::optional<std::uint32_t> find_format(std::string_view name);

/// Every name that `find_format` knows.
std::vector<std::string> format_names();

}  // namespace state

struct PipelineState {
  std::vector<state::VertexAttribute> vertex_attributes;
  state::Rasterization rasterization;
  state::ColorOutput color_output;
  /// Clamp every index, and guard texel buffers, in modules of any stages. See
  /// docs/robust-access.md.
  bool robust_buffer_access = false;
  /// Outside an image, a read gives zero and a write does nothing.
  bool robust_image_access = false;
  std::vector<state::Sampler> samplers;
  state::Bindings bindings = {};
};

/// What a program needs in order to set up the pipeline. `Reflection::duties` has all of it, and
/// more.
struct LoweredState {
  struct Attachment {
    /// The VkColorComponentFlags to give the device. Without `blend_on_device`, that is to neither
    /// blend nor use a logic op.
    std::uint32_t color_write_mask = 0;
    /// If not, the destination needs no descriptor.
    bool uses_destination = false;
    /// A storage image may be used and yet only written.
    bool reads_destination = false;
    std::optional<std::uint32_t> input_attachment_index;
    /// With `blend_on_device`, the factors and ops to give the device.
    std::uint32_t src_color_blend_factor = 0;
    std::uint32_t dst_color_blend_factor = 0;
    std::uint32_t color_blend_op = 0;
    std::uint32_t src_alpha_blend_factor = 0;
    std::uint32_t dst_alpha_blend_factor = 0;
    std::uint32_t alpha_blend_op = 0;
  };
  /// For those that were named.
  std::array<std::optional<Attachment>, state::kMaxAttachments> attachments;
  /// The VkShaderStageFlags of the stages that changed.
  std::uint32_t changed_stages = 0;
  /// With `blend_on_device`, apply this to the blend constants before giving them to the device.
  state::Swizzle blend_constant_swizzle = {};
};

/// Compiles `state` into the stages of one pipeline, given in any order, each with one entry point.
/// State for a stage that is not given is passed over, and the last vertex, tessellation evaluation
/// or geometry stage is taken to feed the rasteriser.
///
/// This optimises only what it adds, so for a variant: copy an optimised module, lower the copy and
/// write it. To link as well, lower first. Impossible state is `InvalidOption`, with a message that
/// names the JSON key. After an error, discard the modules.
Result<LoweredState> lower(std::span<Module> stages, const PipelineState& state,
                           const Options& options = {});

}  // namespace sinter

#include "sinter/detail/state.hpp"
