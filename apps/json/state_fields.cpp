// The keys of a state file, apart from those of colour output.

#include "json/describe.hpp"

namespace sinter::json {
namespace {

using namespace state;

/// Many times what devices offer.
constexpr std::size_t kMaxLocations = 256;
constexpr std::size_t kMaxTableEntries = 65536;
constexpr std::size_t kMaxSamplers = 4096;

void describe_clipping(Fields& f, Clipping& c) {
  f.number({"enableMask", "Bit i enables plane or distance i"}, c.enable_mask);
  f.floats({"planes", "Four floats for each"}, 4 * kMaxClipPlanes, c.planes);
  f.text({"clipVertex", "The output that planes test instead of Position"}, c.clip_vertex);
  f.number({"clipVertexLocation", "That output, by its Location"}, c.clip_vertex_location);
  f.flag({"asVaryings", "Carry distances as varyings, and discard"}, c.as_varyings);
  f.number({"location", "The first Location of those varyings"}, c.location);
}

void describe_culling(Fields& f, Culling& c) {
  f.flag({"asVaryings", "Carry distances as varyings, and discard"}, c.as_varyings);
  f.number({"count", "The most distances that there are"}, c.count);
  f.number({"location", "The first Location of those varyings"}, c.location);
}

void describe_pre_rotation(Fields& f, PreRotation& r) {
  f.enumerant({"preTransform", "The swapchain's", kRequired}, enumerations().surface_transforms,
              r.pre_transform);
  f.floats({"width", "Of the real framebuffer"}, 1, r.width);
  f.floats({"height", "Of the real framebuffer"}, 1, r.height);
  f.flag({"negativeViewportHeight", "The viewports have negative heights"},
         r.negative_viewport_height);
}

void describe_depth_clamp(Fields& f, DepthClamp& d) {
  f.floats({"minDepth", "The viewport's"}, 1, d.min_depth);
  f.floats({"maxDepth", "The viewport's; by default 1"}, 1, d.max_depth);
  f.floats({"depthBiasConstantFactor", "In units of depth"}, 1, d.depth_bias_constant_factor);
  f.floats({"depthBiasClamp", "As in Vulkan"}, 1, d.depth_bias_clamp);
  f.floats({"depthBiasSlopeFactor", "As in Vulkan"}, 1, d.depth_bias_slope_factor);
  f.number({"location", "Of the varying that carries the depth"}, d.location);
}

void describe_point_size(Fields& f, Rasterization::PointSize& point) {
  f.floats({"size", "Written instead of the shader's own"}, 1, point.size);
  f.floats({"min", "One float"}, 1, point.min);
  f.floats({"max", "One float"}, 1, point.max);
}

void describe_sides(Fields& f, Rasterization::TwoSidedColor& color) {
  f.number({"frontLocation", "The input that the shader reads", kRequired}, color.front_location);
  f.number({"backLocation", "Read instead for a back face", kRequired}, color.back_location);
}

void describe_rasterization(Fields& f, Rasterization& r) {
  f.object({"clipping", "Clip planes and distances"}, /*is_there=*/true,
           [&](Fields& inner) { describe_clipping(inner, r.clipping); });
  f.flag({"negativeOneToOne", "The shader's depths run from -w to w"}, r.negative_one_to_one);
  f.floats({"flipY", "Turn the picture over; the framebuffer's height"}, 1, r.flip_y);
  f.flag({"pixelCenterInteger", "Pixel centres have whole coordinates"}, r.pixel_center_integer);
  object(f, {"pointSize", "Write or clamp the size of points"}, r.point_size, describe_point_size);
  f.numbers({"pointSpriteLocations", "Inputs that become (PointCoord, 0, 1)"},
            r.point_sprite_locations);
  f.numbers({"clampColorLocations", "Varyings to saturate"}, r.clamp_color_locations);
  f.numbers({"flatShadingLocations", "Inputs that become Flat"}, r.flat_shading_locations);
  objects(f, {"twoSidedColors", "Inputs that depend on the facing"}, kMaxLocations,
          r.two_sided_colors, describe_sides);
  f.object({"culling", "Cull distances"}, /*is_there=*/true,
           [&](Fields& inner) { describe_culling(inner, r.culling); });
  object(f, {"preRotation", "Turn the picture for a rotated display"}, r.pre_rotation,
         describe_pre_rotation);
  object(f, {"depthClamp", "Clamp depths, rather than clip them"}, r.depth_clamp,
         describe_depth_clamp);
}

void describe_attribute(Fields& f, VertexAttribute& a) {
  f.number({"location", "Of the vertex input", kRequired}, a.location);
  f.enumerant({"format", "What the buffer holds; without it, the rest of the attribute before"},
              enumerations().formats, a.format);
  f.enumerant({"viewFormat", "The UINT format that the device fetches"}, enumerations().formats,
              a.view_format);
  f.unused({"binding", "As in Vulkan"});
  f.unused({"offset", "As in Vulkan"});
}

void describe_border_color(Fields& f, Sampler::BorderColor& color) {
  f.floats({"float32", "Red, green, blue and alpha"}, 4, color.float32);
  f.numbers({"uint32", "Or else the bits of four integers"}, color.uint32);
  f.number({"set", "The descriptor set of a second sampler"}, color.set);
  f.number({"binding", "Its binding, which must be free", kRequired}, color.binding);
}

void describe_sampler(Fields& f, Sampler& s) {
  f.number({"set", "The descriptor set"}, s.set);
  f.number({"binding", "Of a sampler, an image, or the two combined", kRequired}, s.binding);
  f.swizzle({"components", "Of the image view"}, s.components);
  f.floats({"mipLodBias", "One float"}, 1, s.mip_lod_bias);
  object(f, {"customBorderColor", "Any colour"}, s.custom_border_color, describe_border_color);
  f.flag({"clampReference", "Clamp it to 0..1, as for a UNORM format"}, s.clamp_reference);
  f.flag({"compareEnable", "The shader compares and filters"}, s.compare_enable);
  f.integer({"compareOp", "As in Vulkan"}, one_of(enumerations().compare_ops), s.compare_op);
  f.enumerant({"magFilter", "As in Vulkan"}, enumerations().filters, s.mag_filter);
  f.enumerant({"minFilter", "As in Vulkan"}, enumerations().filters, s.min_filter);
  f.enumerant({"mipmapMode", "As in Vulkan"}, enumerations().mipmap_modes, s.mipmap_mode);
  f.floats({"minLod", "One float"}, 1, s.min_lod);
  f.floats({"maxLod", "One float; by default there is no limit"}, 1, s.max_lod);
  f.flag({"anisotropyEnable", "As in Vulkan"}, s.anisotropy_enable);
  for (const char* name : {"sType", "addressModeU", "addressModeV", "addressModeW", "maxAnisotropy",
                           "borderColor", "unnormalizedCoordinates"}) {
    f.unused({name, "As in Vulkan"});
  }
  // It has no `flags`, as those would change the filter.
  f.null({"pNext", "Give a custom border colour beside the other keys"});
}

void describe_combined(Fields& f, CombinedSampler& c) {
  f.number({"set", "Of the image"}, c.set);
  f.number({"binding", "Of the image", kRequired}, c.binding);
  f.number({"samplerSet", "By default the image's set"}, c.sampler_set);
  f.number({"samplerBinding", "Of the sampler", kRequired}, c.sampler_binding);
  f.number({"newBinding", "Of the two together; by default the image's"}, c.new_binding);
  f.number({"samplerCount", "The length of the sampler's array, if it is one"}, c.sampler_count);
}

void describe_split(Fields& f, SplitSampler& s) {
  f.number({"set", "Of the combined image sampler, and then of the image"}, s.set);
  f.number({"binding", "The same", kRequired}, s.binding);
  f.number({"samplerSet", "By default the same set"}, s.sampler_set);
  f.number({"samplerBinding", "Where the sampler goes", kRequired}, s.sampler_binding);
}

void describe_flattened(Fields& f, FlattenedArray& a) {
  f.number({"set", "Of the array"}, a.set);
  f.number({"binding", "Of the array", kRequired}, a.binding);
  f.number({"newBinding", "Of its first element; by default its own"}, a.new_binding);
  f.number({"descriptorCount", "The length, if the array has no fixed one"}, a.descriptor_count);
}

void describe_remapping(Fields& f, Remapping& r) {
  f.number({"set", "Where it is"}, r.set);
  f.number({"binding", "Without one, the whole set moves"}, r.binding);
  f.number({"newSet", "By default the set stays"}, r.new_set);
  f.number({"newBinding", "By default the binding stays"}, r.new_binding);
}

void describe_bindings(Fields& f, Bindings& b) {
  objects(f, {"combineSamplers", "Images and samplers that become one descriptor"},
          kMaxTableEntries, b.combine_samplers, describe_combined);
  objects(f, {"splitSamplers", "Combined image samplers that become two descriptors"},
          kMaxTableEntries, b.split_samplers, describe_split);
  objects(f, {"flattenArrays", "Arrays whose elements get a binding each"}, kMaxTableEntries,
          b.flatten_arrays, describe_flattened);
  objects(f, {"remapBindings", "Sets and bindings that move, all at once"}, kMaxTableEntries,
          b.remap_bindings, describe_remapping);
}

}  // namespace

void describe(Fields& fields, PipelineState& state) {
  std::string schema;
  fields.text({"$schema", "For editors"}, schema);
  describe_color_output(fields, state.color_output);
  describe_rasterization(fields, state.rasterization);
  objects(fields,
          {.name = "vertexAttributes",
           .help = "Inputs that the shader decodes itself",
           .pointer = "pVertexAttributeDescriptions",
           .count = "vertexAttributeDescriptionCount"},
          kMaxLocations, state.vertex_attributes, describe_attribute);
  objects(fields, {"samplers", "Samplers and image views, by binding"}, kMaxSamplers,
          state.samplers, describe_sampler);
  describe_bindings(fields, state.bindings);
  fields.flag({"robustBufferAccess", "Keep every index within its buffer or array"},
              state.robust_buffer_access);
  fields.flag({"robustImageAccess", "Outside an image, read zero and write nothing"},
              state.robust_image_access);
  describe_header(fields);
}

}  // namespace sinter::json
