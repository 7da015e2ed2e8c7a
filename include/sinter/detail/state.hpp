// The definitions for state.hpp.
#pragma once

#include "sinter/detail/convert.hpp"

namespace sinter {
namespace detail {

SINTER_TWINS(state::Value, SinterFloats) {
  SINTER_SAME(from, constant_id, set, binding, offset);
  copy(cpp.values, c.values, c.value_count);
}

SINTER_TWINS(state::Integer, SinterInteger) {
  SINTER_SAME(from, value, constant_id, set, binding, offset, first_bit, bit_count);
}

SINTER_TWINS(state::Destination, SinterDestination) {
  SINTER_SAME(read, set, binding, input_attachment_index);
}

SINTER_TWINS(state::Attachment, SinterAttachment) {
  SINTER_SAME(format, view_format, padding_alpha, blend_enable, src_color_blend_factor,
              dst_color_blend_factor, color_blend_op, src_alpha_blend_factor,
              dst_alpha_blend_factor, alpha_blend_op, color_write_mask, destination);
  SINTER_SAME(swizzle, blend_on_device, dynamic_blend_enable, dynamic_src_color_blend_factor,
              dynamic_dst_color_blend_factor, dynamic_color_blend_op,
              dynamic_src_alpha_blend_factor, dynamic_dst_alpha_blend_factor,
              dynamic_alpha_blend_op, dynamic_color_write_mask);
}

SINTER_TWINS(state::ColorOutput::AlphaTest, SinterAlphaTest) { SINTER_SAME(compare_op, reference); }

SINTER_TWINS(state::Rasterization::PointSize, SinterPointSize) { SINTER_SAME(size, min, max); }

SINTER_TWINS(state::Rasterization::TwoSidedColor, SinterTwoSidedColor) {
  SINTER_SAME(front_location, back_location);
}

SINTER_TWINS(state::VertexAttribute, SinterVertexAttribute) {
  SINTER_SAME(location, format, view_format);
}

SINTER_TWINS(state::Sampler::BorderColor, SinterBorderColor) {
  SINTER_SAME(float32, set, binding);
  copy(cpp.uint32, c.uint32, c.uint32_count);
}

SINTER_TWINS(state::Sampler, SinterSampler) {
  SINTER_SAME(set, binding, components, mip_lod_bias, custom_border_color, clamp_reference,
              compare_enable, compare_op, mag_filter, min_filter, mipmap_mode, min_lod, max_lod,
              anisotropy_enable);
}

SINTER_TWINS(state::ColorOutput, SinterState) {
  SINTER_SAME(attachments, logic_op_enable, logic_op, blend_constants, clamp_blend_factors,
              src_premultiplied, dst_premultiplied, blend_overlap, rasterization_samples,
              sample_shading_enable, alpha_to_coverage_enable, alpha_to_one_enable,
              alpha_to_one_all_colors, alpha_test, broadcast_color, clamp_fragment_color);
  SINTER_SAME(dynamic_alpha_compare_op, dynamic_logic_op_enable, dynamic_logic_op);
  copy(cpp.advanced_blend_ops, c.advanced_blend_ops, c.advanced_blend_op_count);
  copy(cpp.color_write_enables, c.color_write_enables, c.color_write_enable_count);
  if constexpr (!kMakesC<decltype(copy)>) {
    cpp.rasterization_samples = std::max(c.rasterization_samples, 1U);
  }
}

SINTER_TWINS(state::Clipping, SinterState) {
  SINTER_SAME(clip_vertex, clip_vertex_location);
  copy(cpp.enable_mask, c.clip_enable_mask);
  copy(cpp.planes, c.clip_planes);
  copy(cpp.as_varyings, c.clip_as_varyings);
  copy(cpp.location, c.clip_location);
}

SINTER_TWINS(state::Culling, SinterState) {
  copy(cpp.as_varyings, c.cull_as_varyings);
  copy(cpp.count, c.cull_count);
  copy(cpp.location, c.cull_location);
}

SINTER_TWINS(state::PreRotation, SinterPreRotation) {
  SINTER_SAME(pre_transform, width, height, negative_viewport_height);
}

SINTER_TWINS(state::DepthClamp, SinterDepthClamp) {
  SINTER_SAME(min_depth, max_depth, depth_bias_constant_factor, depth_bias_clamp,
              depth_bias_slope_factor, location);
}

SINTER_TWINS(state::Rasterization, SinterState) {
  pair_members(copy, cpp.clipping, c);
  pair_members(copy, cpp.culling, c);
  SINTER_SAME(negative_one_to_one, flip_y, pixel_center_integer, point_size, pre_rotation,
              depth_clamp);
  copy(cpp.point_sprite_locations, c.point_sprite_locations, c.point_sprite_location_count);
  copy(cpp.clamp_color_locations, c.clamp_color_locations, c.clamp_color_location_count);
  copy(cpp.flat_shading_locations, c.flat_shading_locations, c.flat_shading_location_count);
  copy(cpp.two_sided_colors, c.two_sided_colors, c.two_sided_color_count);
}

SINTER_TWINS(state::CombinedSampler, SinterCombinedSampler) {
  SINTER_SAME(set, binding, sampler_set, sampler_binding, new_binding, sampler_count);
}

SINTER_TWINS(state::SplitSampler, SinterSplitSampler) {
  SINTER_SAME(set, binding, sampler_set, sampler_binding);
}

SINTER_TWINS(state::FlattenedArray, SinterFlattenedArray) {
  SINTER_SAME(set, binding, new_binding, descriptor_count);
}

SINTER_TWINS(state::Remapping, SinterRemapping) { SINTER_SAME(set, binding, new_set, new_binding); }

SINTER_TWINS(state::Bindings, SinterState) {
  copy(cpp.combine_samplers, c.combine_samplers, c.combine_sampler_count);
  copy(cpp.split_samplers, c.split_samplers, c.split_sampler_count);
  copy(cpp.flatten_arrays, c.flatten_arrays, c.flatten_array_count);
  copy(cpp.remap_bindings, c.remap_bindings, c.remap_binding_count);
}

SINTER_TWINS(PipelineState, SinterState) {
  pair_members(copy, cpp.bindings, c);
  pair_members(copy, cpp.color_output, c);
  pair_members(copy, cpp.rasterization, c);
  copy(cpp.vertex_attributes, c.vertex_attributes, c.vertex_attribute_count);
  SINTER_SAME(robust_buffer_access, robust_image_access);
  copy(cpp.samplers, c.samplers, c.sampler_count);
}

SINTER_TWINS(LoweredState::Attachment, SinterLoweredAttachment) {
  SINTER_SAME(color_write_mask, uses_destination, reads_destination, input_attachment_index,
              src_color_blend_factor, dst_color_blend_factor, color_blend_op,
              src_alpha_blend_factor, dst_alpha_blend_factor, alpha_blend_op);
}

SINTER_TWINS(LoweredState, SinterLoweredState) {
  SINTER_SAME(attachments, changed_stages, blend_constant_swizzle);
}

}  // namespace detail

inline std::optional<std::uint32_t> state::find_format(std::string_view name) {
  const std::uint32_t format = sinter_find_format(std::string(name).c_str());
  return format != 0 ? std::optional(format) : std::nullopt;
}

inline std::vector<std::string> state::format_names() {
  return detail::list_names<std::string>(sinter_format_name);
}

inline Result<LoweredState> lower(std::span<Module> stages, const PipelineState& state,
                                  const Options& options) {
  detail::ToC call(stages);
  const SinterLoweredState* lowered = nullptr;
  const SinterError* error =
      sinter_lower(call.handles(), stages.size(), call.twin<SinterState>(state),
                   call.twin<SinterOptions>(options), &lowered);
  if (error != nullptr) return detail::take_error(error);
  return detail::take_result<LoweredState>(lowered);
}

}  // namespace sinter
