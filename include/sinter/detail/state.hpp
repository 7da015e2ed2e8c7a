// The definitions for state.hpp.
#pragma once

#include "sinter/detail/convert.hpp"

namespace sinter {
namespace detail {

template <>
struct Twin<SinterFloats> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.from, c.from);
    copy(cpp.values, c.values, c.value_count);
    copy(cpp.constant_id, c.constant_id);
    copy(cpp.set, c.set);
    copy(cpp.binding, c.binding);
    copy(cpp.offset, c.offset);
  }
};

template <>
struct Twin<SinterDestination> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.read, c.read);
    copy(cpp.set, c.set);
    copy(cpp.binding, c.binding);
    copy(cpp.input_attachment_index, c.input_attachment_index);
  }
};

template <>
struct Twin<SinterAttachment> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.format, c.format);
    copy(cpp.view_format, c.view_format);
    copy(cpp.padding_alpha, c.padding_alpha);
    copy(cpp.blend_enable, c.blend_enable);
    copy(cpp.src_color_blend_factor, c.src_color_blend_factor);
    copy(cpp.dst_color_blend_factor, c.dst_color_blend_factor);
    copy(cpp.color_blend_op, c.color_blend_op);
    copy(cpp.src_alpha_blend_factor, c.src_alpha_blend_factor);
    copy(cpp.dst_alpha_blend_factor, c.dst_alpha_blend_factor);
    copy(cpp.alpha_blend_op, c.alpha_blend_op);
    copy(cpp.color_write_mask, c.color_write_mask);
    copy(cpp.destination, c.destination);
  }
};

template <>
struct Twin<SinterAlphaTest> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.compare_op, c.compare_op);
    copy(cpp.reference, c.reference);
  }
};

template <>
struct Twin<SinterPointSize> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.size, c.size);
    copy(cpp.min, c.min);
    copy(cpp.max, c.max);
  }
};

template <>
struct Twin<SinterTwoSidedColor> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.front_location, c.front_location);
    copy(cpp.back_location, c.back_location);
  }
};

template <>
struct Twin<SinterVertexAttribute> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.location, c.location);
    copy(cpp.format, c.format);
    copy(cpp.view_format, c.view_format);
  }
};

template <>
struct Twin<SinterState> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.color_output.attachments, c.attachments);
    copy(cpp.color_output.color_write_enables, c.color_write_enables, c.color_write_enable_count);
    copy(cpp.color_output.logic_op_enable, c.logic_op_enable);
    copy(cpp.color_output.logic_op, c.logic_op);
    copy(cpp.color_output.blend_constants, c.blend_constants);
    copy(cpp.color_output.clamp_blend_factors, c.clamp_blend_factors);
    copy(cpp.color_output.src_premultiplied, c.src_premultiplied);
    copy(cpp.color_output.dst_premultiplied, c.dst_premultiplied);
    copy(cpp.color_output.blend_overlap, c.blend_overlap);
    copy(cpp.color_output.rasterization_samples, c.rasterization_samples);
    copy(cpp.color_output.sample_shading_enable, c.sample_shading_enable);
    copy(cpp.color_output.alpha_to_coverage_enable, c.alpha_to_coverage_enable);
    copy(cpp.color_output.alpha_to_one_enable, c.alpha_to_one_enable);
    copy(cpp.color_output.alpha_to_one_all_colors, c.alpha_to_one_all_colors);
    copy(cpp.color_output.alpha_test, c.alpha_test);
    copy(cpp.color_output.broadcast_color, c.broadcast_color);
    copy(cpp.color_output.clamp_fragment_color, c.clamp_fragment_color);
    copy(cpp.rasterization.clipping.enable_mask, c.clip_enable_mask);
    copy(cpp.rasterization.clipping.planes, c.clip_planes);
    copy(cpp.rasterization.clipping.clip_vertex, c.clip_vertex);
    copy(cpp.rasterization.clipping.clip_vertex_location, c.clip_vertex_location);
    copy(cpp.rasterization.clipping.as_varyings, c.clip_as_varyings);
    copy(cpp.rasterization.clipping.location, c.clip_location);
    copy(cpp.rasterization.negative_one_to_one, c.negative_one_to_one);
    copy(cpp.rasterization.flip_y, c.flip_y);
    copy(cpp.rasterization.pixel_center_integer, c.pixel_center_integer);
    copy(cpp.rasterization.point_size, c.point_size);
    copy(cpp.rasterization.point_sprite_locations, c.point_sprite_locations,
         c.point_sprite_location_count);
    copy(cpp.rasterization.clamp_color_locations, c.clamp_color_locations,
         c.clamp_color_location_count);
    copy(cpp.rasterization.flat_shading_locations, c.flat_shading_locations,
         c.flat_shading_location_count);
    copy(cpp.rasterization.two_sided_colors, c.two_sided_colors, c.two_sided_color_count);
    copy(cpp.vertex_attributes, c.vertex_attributes, c.vertex_attribute_count);
  }
};

template <>
struct Twin<SinterLoweredAttachment> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.color_write_mask, c.color_write_mask);
    copy(cpp.uses_destination, c.uses_destination);
    copy(cpp.reads_destination, c.reads_destination);
    copy(cpp.input_attachment_index, c.input_attachment_index);
  }
};

template <>
struct Twin<SinterLoweredState> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.attachments, c.attachments);
    copy(cpp.changed_stages, c.changed_stages);
  }
};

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
  detail::Call call(stages);
  const SinterLoweredState* lowered = nullptr;
  const SinterError* error =
      sinter_lower(call.handles(), stages.size(), call.twin<SinterState>(state),
                   call.options(options), &lowered);
  if (error != nullptr) return detail::take_error(error);
  return detail::take_result<LoweredState>(lowered);
}

}  // namespace sinter
