/* Lowering fixed-function state: docs/state.md and docs/raster-state.md describe each member. */
#ifndef SINTER_C_STATE_H
#define SINTER_C_STATE_H

#include "sinter/c/bindings.h"
#include "sinter/c/optimize.h"

/* NOLINTBEGIN: the checks are for C++ */
#ifdef __cplusplus
extern "C" {
#endif

enum {
  SINTER_FROM_LITERAL,
  SINTER_FROM_SPECIALIZATION_CONSTANT,
  SINTER_FROM_PUSH_CONSTANT,
  SINTER_FROM_UNIFORM_BUFFER
};

/* Where the shader finds one or more consecutive 32-bit floats. */
typedef struct SinterFloats {
  size_t struct_size;
  uint32_t from; /* SINTER_FROM_ */
  /* The literals, or the defaults of the specialisation constants. Missing ones are 0. */
  const float* values;
  size_t value_count;
  uint32_t constant_id;
  uint32_t set;
  uint32_t binding;
  uint32_t offset;
} SinterFloats;

/* An enumerant, a mask or a switch, which is fixed or comes at run time. */
typedef struct SinterInteger {
  size_t struct_size;
  uint32_t from; /* SINTER_FROM_ */
  /* The literal, or the default of the specialisation constant. */
  uint32_t value;
  /* Where its 32-bit word is. Several integers may share a word. */
  uint32_t constant_id;
  uint32_t set;
  uint32_t binding;
  uint32_t offset;
  /* Its bits in that word. A count of 0 takes all from the first on. */
  uint32_t first_bit;
  uint32_t bit_count;
} SinterInteger;

enum { SINTER_READ_INPUT_ATTACHMENT, SINTER_READ_STORAGE_IMAGE, SINTER_READ_SAMPLED_COPY };

typedef struct SinterDestination {
  size_t struct_size;
  uint32_t read; /* SINTER_READ_ */
  uint32_t set;
  uint32_t binding;
  SinterOptional input_attachment_index;
} SinterDestination;

typedef struct SinterAttachment {
  size_t struct_size;
  /* VkFormat. */
  uint32_t format;
  uint32_t view_format;
  bool padding_alpha;
  /* As in VkPipelineColorBlendAttachmentState, so a mask of 0 writes nothing. */
  bool blend_enable;
  uint32_t src_color_blend_factor;
  uint32_t dst_color_blend_factor;
  uint32_t color_blend_op;
  uint32_t src_alpha_blend_factor;
  uint32_t dst_alpha_blend_factor;
  uint32_t alpha_blend_op;
  uint32_t color_write_mask;
  const SinterDestination* destination;
  /* As VkComponentMapping: the one with which the image would be sampled. Writing undoes it. */
  uint32_t swizzle[4];
  /* The shader only swizzles, and the device blends, masks and does the logic op. */
  bool blend_on_device;
  /* Each of these, unless NULL, takes the place of the member that it is named after. */
  const SinterInteger* dynamic_blend_enable;
  const SinterInteger* dynamic_src_color_blend_factor;
  const SinterInteger* dynamic_dst_color_blend_factor;
  const SinterInteger* dynamic_color_blend_op;
  const SinterInteger* dynamic_src_alpha_blend_factor;
  const SinterInteger* dynamic_dst_alpha_blend_factor;
  const SinterInteger* dynamic_alpha_blend_op;
  const SinterInteger* dynamic_color_write_mask;
} SinterAttachment;

typedef struct SinterAlphaTest {
  /* VkCompareOp, in which 0 is NEVER. */
  uint32_t compare_op;
  const SinterFloats* reference;
} SinterAlphaTest;

typedef struct SinterPointSize {
  const SinterFloats* size;
  const SinterFloats* min;
  const SinterFloats* max;
} SinterPointSize;

typedef struct SinterTwoSidedColor {
  uint32_t front_location;
  uint32_t back_location;
} SinterTwoSidedColor;

typedef struct SinterPreRotation {
  size_t struct_size;
  /* VkSurfaceTransformFlagBitsKHR. */
  uint32_t pre_transform;
  const SinterFloats* width;
  const SinterFloats* height;
  bool negative_viewport_height;
} SinterPreRotation;

typedef struct SinterDepthClamp {
  size_t struct_size;
  const SinterFloats* min_depth;
  const SinterFloats* max_depth;
  const SinterFloats* depth_bias_constant_factor;
  const SinterFloats* depth_bias_clamp;
  const SinterFloats* depth_bias_slope_factor;
  SinterOptional location;
} SinterDepthClamp;

typedef struct SinterVertexAttribute {
  uint32_t location;
  /* VkFormat. */
  uint32_t format;
  uint32_t view_format;
} SinterVertexAttribute;

typedef struct SinterBorderColor {
  size_t struct_size;
  /* Converted, if the image holds integers. */
  const SinterFloats* float32;
  /* Or else the bits of four integers. */
  const uint32_t* uint32;
  size_t uint32_count;
  /* A free binding, for a second sampler. */
  uint32_t set;
  uint32_t binding;
} SinterBorderColor;

/* The state of the sampler and the image view at one binding, or at each element of an array. */
typedef struct SinterSampler {
  size_t struct_size;
  uint32_t set;
  uint32_t binding;
  /* The view's VkComponentMapping. All else is of the sampler. */
  uint32_t components[4];
  const SinterFloats* mip_lod_bias;
  const SinterBorderColor* custom_border_color;
  /* Clamp the reference of a comparison to 0..1, as a device does for a UNORM format. */
  bool clamp_reference;
  /* The shader compares, with this VkCompareOp, and filters. */
  bool compare_enable;
  const SinterInteger* compare_op;
  /* VkFilter and VkSamplerMipmapMode. These and the rest only describe the sampler, for a
   * comparison, and for a query of the level of a cube with a bias. */
  uint32_t mag_filter;
  uint32_t min_filter;
  SinterOptional mipmap_mode;
  const SinterFloats* min_lod;
  const SinterFloats* max_lod;
  bool anisotropy_enable;
} SinterSampler;

#define SINTER_MAX_ATTACHMENTS 8

/* Whatever is NULL is off, or is left to the device. */
typedef struct SinterState {
  size_t struct_size;
  const SinterAttachment* attachments[SINTER_MAX_ATTACHMENTS];
  const bool* color_write_enables;
  size_t color_write_enable_count;
  bool logic_op_enable;
  /* VkLogicOp. */
  uint32_t logic_op;
  const SinterFloats* blend_constants;
  bool clamp_blend_factors;
  bool src_premultiplied;
  bool dst_premultiplied;
  /* VkBlendOverlapEXT. */
  uint32_t blend_overlap;
  /* VkSampleCountFlagBits. 0 counts as 1. */
  uint32_t rasterization_samples;
  bool sample_shading_enable;
  bool alpha_to_coverage_enable;
  bool alpha_to_one_enable;
  bool alpha_to_one_all_colors;
  const SinterAlphaTest* alpha_test;
  bool broadcast_color;
  bool clamp_fragment_color;

  SinterOptional clip_enable_mask;
  const SinterFloats* clip_planes;
  const char* clip_vertex;
  SinterOptional clip_vertex_location;
  bool clip_as_varyings;
  SinterOptional clip_location;
  bool negative_one_to_one;
  const SinterFloats* flip_y;
  bool pixel_center_integer;
  const SinterPointSize* point_size;
  const uint32_t* point_sprite_locations;
  size_t point_sprite_location_count;
  const uint32_t* clamp_color_locations;
  size_t clamp_color_location_count;
  const uint32_t* flat_shading_locations;
  size_t flat_shading_location_count;
  const SinterTwoSidedColor* two_sided_colors;
  size_t two_sided_color_count;

  const SinterVertexAttribute* vertex_attributes;
  size_t vertex_attribute_count;

  bool robust_buffer_access;
  bool robust_image_access;
  /* Unless NULL, these take the place of the compare op of `alpha_test`, and of the members that
   * they are named after. */
  const SinterInteger* dynamic_alpha_compare_op;
  const SinterInteger* dynamic_logic_op_enable;
  const SinterInteger* dynamic_logic_op;
  /* VkBlendOp: the advanced equations that the ops may be, where both come at run time. */
  const uint32_t* advanced_blend_ops;
  size_t advanced_blend_op_count;
  bool cull_as_varyings;
  SinterOptional cull_count;
  SinterOptional cull_location;
  const SinterPreRotation* pre_rotation;
  const SinterDepthClamp* depth_clamp;

  const SinterSampler* const* samplers;
  size_t sampler_count;
  const SinterCombinedSampler* combine_samplers;
  size_t combine_sampler_count;
  const SinterSplitSampler* split_samplers;
  size_t split_sampler_count;
  const SinterFlattenedArray* flatten_arrays;
  size_t flatten_array_count;
  const SinterRemapping* remap_bindings;
  size_t remap_binding_count;
} SinterState;

typedef struct SinterLoweredAttachment {
  /* The VkColorComponentFlags to give the device. Without `blend_on_device`, that is to neither
   * blend nor use a logic op. */
  uint32_t color_write_mask;
  /* If not, the destination needs no descriptor. */
  bool uses_destination;
  bool reads_destination;
  SinterOptional input_attachment_index;
  /* With `blend_on_device`, the factors and ops to give the device. */
  uint32_t src_color_blend_factor;
  uint32_t dst_color_blend_factor;
  uint32_t color_blend_op;
  uint32_t src_alpha_blend_factor;
  uint32_t dst_alpha_blend_factor;
  uint32_t alpha_blend_op;
} SinterLoweredAttachment;

/* What a program needs in order to set up the pipeline. Reflection has all the duties. */
typedef struct SinterLoweredState {
  const SinterLoweredAttachment* attachments[SINTER_MAX_ATTACHMENTS];
  /* VkShaderStageFlags. */
  uint32_t changed_stages;
  /* VkComponentSwizzle. With `blend_on_device`, apply it to the device's blend constants. */
  uint32_t blend_constant_swizzle[4];
} SinterLoweredState;

/* Compiles `state` into stages of one pipeline, given in any order. It optimises only what it adds.
 * To link as well, lower first. `lowered` may be NULL. */
SINTER_API const SinterError* sinter_lower(SinterModule* const* stages, size_t count,
                                           const SinterState* state, const SinterOptions* options,
                                           const SinterLoweredState** lowered);

/* The VkFormat of a name such as "R8G8B8A8_UNORM", or 0 if Sinter cannot convert it. Vulkan lacks
 * the 32-bit UNORM, SNORM and scaled formats, which get values of Sinter's own. */
SINTER_API uint32_t sinter_find_format(const char* name);
/* NULL past the last. */
SINTER_API const char* sinter_format_name(size_t index);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
