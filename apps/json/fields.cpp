#include "json/fields.hpp"

#include <algorithm>

namespace sinter::json {
namespace {

using namespace state;

constexpr bool kRequired = true;
/// Many times what devices offer.
constexpr std::size_t kMaxLocations = 256;
constexpr std::size_t kMaxTableEntries = 65536;
constexpr std::size_t kMaxSamplers = 4096;

template <class T>
using Describer = void (*)(Fields&, T&);

template <class T>
void object(Fields& f, Key key, std::optional<T>& member, Describer<T> describe) {
  f.object(key, member.has_value(), [&](Fields& inner) {
    if (!member) member = T{};
    describe(inner, *member);
  });
}

template <class T>
void objects(Fields& f, Key key, std::size_t most, std::vector<T>& list, Describer<T> describe) {
  f.objects(key, most, std::vector<bool>(list.size(), true), [&](Fields& inner, std::size_t i) {
    list.resize(std::max(list.size(), i + 1));
    describe(inner, list[i]);
  });
}

Fields::DescribeFixed one_of(const Enumeration& names) {
  return [&names](Fields& f, Key key, std::uint32_t& value) { f.enumerant(key, names, value); };
}

void as_channels(Fields& f, Key key, std::uint32_t& mask) { f.channels(key, mask); }

void as_flag(Fields& f, Key key, std::uint32_t& value) {
  bool is_on = value != 0;
  f.flag(key, is_on);
  value = is_on ? 1 : 0;
}

/// One key for a plain member and for the one that may take its place.
template <class T>
void integer(Fields& f, Key key, const Fields::DescribeFixed& fixed, T& plain,
             std::optional<Integer>& dynamic) {
  Integer either = dynamic.value_or(Integer{.value = static_cast<std::uint32_t>(plain)});
  f.integer(key, fixed, either);
  if (either.from == Value::From::Literal) {
    plain = static_cast<T>(either.value);
  } else {
    dynamic = either;
  }
}

/// What every VkSomethingCreateInfo starts with.
void describe_header(Fields& f) {
  f.unused({"sType", "As in Vulkan"});
  f.null({"pNext", "Give the keys of chained structures beside the others"});
  f.unused({"flags", "As in Vulkan"});
}

void describe_destination(Fields& f, Destination& d) {
  f.enumerant({"read", "How the shader reads what the attachment holds", kRequired},
              enumerations().destination_reads, d.read);
  f.number({"set", "The descriptor set of that image"}, d.set);
  f.number({"binding", "Its binding, which must be free", kRequired}, d.binding);
  f.number({"inputAttachmentIndex", "By default the lowest that is free"},
           d.input_attachment_index);
}

void describe_attachment(Fields& f, Attachment& a) {
  f.enumerant({"format", "The format to blend in", kRequired}, enumerations().formats, a.format);
  f.enumerant({"viewFormat", "The UINT format that the image really has"}, enumerations().formats,
              a.view_format);
  f.flag({"paddingAlpha", "The alpha channel is padding, and reads as 1"}, a.padding_alpha);
  const auto factor = one_of(enumerations().blend_factors);
  const auto op = one_of(enumerations().blend_ops);
  integer(f, {"blendEnable", "As in Vulkan"}, as_flag, a.blend_enable, a.dynamic_blend_enable);
  integer(f, {"srcColorBlendFactor", "As in Vulkan"}, factor, a.src_color_blend_factor,
          a.dynamic_src_color_blend_factor);
  integer(f, {"dstColorBlendFactor", "As in Vulkan"}, factor, a.dst_color_blend_factor,
          a.dynamic_dst_color_blend_factor);
  integer(f, {"colorBlendOp", "As in Vulkan"}, op, a.color_blend_op, a.dynamic_color_blend_op);
  integer(f, {"srcAlphaBlendFactor", "As in Vulkan"}, factor, a.src_alpha_blend_factor,
          a.dynamic_src_alpha_blend_factor);
  integer(f, {"dstAlphaBlendFactor", "As in Vulkan"}, factor, a.dst_alpha_blend_factor,
          a.dynamic_dst_alpha_blend_factor);
  integer(f, {"alphaBlendOp", "As in Vulkan"}, op, a.alpha_blend_op, a.dynamic_alpha_blend_op);
  integer(f, {"colorWriteMask", "The channels to write; by default RGBA"}, as_channels,
          a.color_write_mask, a.dynamic_color_write_mask);
  f.swizzle({"swizzle", "The one with which the image would be sampled"}, a.swizzle);
  f.flag({"blendOnDevice", "The shader only swizzles, and the device blends"}, a.blend_on_device);
  object(f, {"destination", "Needed if the result depends on what the attachment holds"},
         a.destination, describe_destination);
}

void describe_alpha_test(Fields& f, ColorOutput::AlphaTest& test, std::optional<Integer>& dynamic) {
  integer(f, {"compareOp", "Of alpha with the reference", kRequired},
          one_of(enumerations().compare_ops), test.compare_op, dynamic);
  f.floats({"reference", "One float"}, 1, test.reference);
}

void describe_color_output(Fields& f, ColorOutput& c) {
  std::vector<bool> are_there;
  for (const auto& attachment : c.attachments) are_there.push_back(attachment.has_value());
  f.objects({.name = "attachments",
             .help = "By Location; null leaves one to the device",
             .has_gaps = true,
             .pointer = "pAttachments",
             .count = "attachmentCount"},
            kMaxAttachments, are_there, [&](Fields& inner, std::size_t i) {
              describe_attachment(inner,
                                  are_there[i] ? *c.attachments[i] : c.attachments[i].emplace());
            });
  f.flags({.name = "colorWriteEnables",
           .help = "As in Vulkan; one for each attachment",
           .pointer = "pColorWriteEnables"},
          c.color_write_enables);
  integer(f, {"logicOpEnable", "As in Vulkan"}, as_flag, c.logic_op_enable,
          c.dynamic_logic_op_enable);
  integer(f, {"logicOp", "As in Vulkan"}, one_of(enumerations().logic_ops), c.logic_op,
          c.dynamic_logic_op);
  f.floats({"blendConstants", "Red, green, blue and alpha"}, 4, c.blend_constants);
  f.flag({"clampBlendFactors", "Clamp the factors too, as Vulkan's text says"},
         c.clamp_blend_factors);
  f.enumerants({"advancedBlendOps", "The advanced equations that run-time ops may be"},
               enumerations().blend_ops, c.advanced_blend_ops);
  f.flag({"srcPremultiplied", "For the advanced equations"}, c.src_premultiplied);
  f.flag({"dstPremultiplied", "For the advanced equations"}, c.dst_premultiplied);
  f.enumerant({"blendOverlap", "For the advanced equations"}, enumerations().blend_overlaps,
              c.blend_overlap);
  f.enumerant({"rasterizationSamples", "By default 1"}, enumerations().sample_counts,
              c.rasterization_samples);
  f.flag({"sampleShadingEnable", "The pipeline shades every sample anyway"},
         c.sample_shading_enable);
  std::vector<float> share;
  f.literals({"minSampleShading", "As in Vulkan, but by default 1"}, 1, share);
  // A share of one sample, or less, leaves the pipeline shading whole pixels.
  if (!share.empty() && share[0] < 1 &&
      share[0] * static_cast<float>(c.rasterization_samples) <= 1) {
    c.sample_shading_enable = false;
  }
  f.unused({"pSampleMask", "As in Vulkan"});
  f.flag({"alphaToCoverageEnable", "As in Vulkan"}, c.alpha_to_coverage_enable);
  f.flag({"alphaToOneEnable", "As in Vulkan"}, c.alpha_to_one_enable);
  f.flag({"alphaToOneAllColors", "It applies to every colour, as in OpenGL"},
         c.alpha_to_one_all_colors);
  f.object({"alphaTest", "Discard unless the alpha of Location 0 passes"}, c.alpha_test.has_value(),
           [&](Fields& inner) {
             if (!c.alpha_test) c.alpha_test = ColorOutput::AlphaTest{};
             describe_alpha_test(inner, *c.alpha_test, c.dynamic_alpha_compare_op);
           });
  f.flag({"broadcastColor", "Location 0 is the colour of every attachment named"},
         c.broadcast_color);
  f.flag({"clampFragmentColor", "Saturate float colours"}, c.clamp_fragment_color);
}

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

template <bool kNamesItsSet>
void describe_binding(Fields& f, PipelineLayout::Binding& b) {
  if (kNamesItsSet) f.number({"set", "As in Vulkan", kRequired}, b.set);
  f.number({"binding", "As in Vulkan", kRequired}, b.binding);
  f.stages({"stageFlags", "As in Vulkan", kRequired}, b.stage_flags);
  for (const char* name : {"descriptorType", "descriptorCount", "pImmutableSamplers"}) {
    f.unused({name, "As in Vulkan"});
  }
}

constexpr Key kBindings = {
    .name = "bindings", .help = "Uniform buffers", .pointer = "pBindings", .count = "bindingCount"};

/// Vulkan's way to give bindings, set by set. It is only read: they join the others.
void describe_sets(Fields& f, std::vector<PipelineLayout::Binding>& bindings) {
  const Key key = {.name = "setLayouts",
                   .help = "By number",
                   .has_gaps = true,
                   .pointer = "pSetLayouts",
                   .count = "setLayoutCount"};
  f.objects(key, SIZE_MAX, {}, [&](Fields& set, std::size_t number) {
    describe_header(set);
    set.objects(kBindings, SIZE_MAX, {}, [&](Fields& inner, std::size_t /*index*/) {
      bindings.push_back({.set = static_cast<std::uint32_t>(number)});
      describe_binding<false>(inner, bindings.back());
    });
  });
}

void describe_range(Fields& f, PipelineLayout::PushConstantRange& r) {
  f.stages({"stageFlags", "As in Vulkan", kRequired}, r.stage_flags);
  f.number({"offset", "As in Vulkan", kRequired}, r.offset);
  f.number({"size", "As in Vulkan", kRequired}, r.size);
}

}  // namespace

void describe(Fields& fields, PipelineLayout& layout) {
  objects(fields, kBindings, SIZE_MAX, layout.bindings, describe_binding<true>);
  describe_sets(fields, layout.bindings);
  objects(fields,
          {.name = "pushConstantRanges",
           .help = "As in Vulkan",
           .pointer = "pPushConstantRanges",
           .count = "pushConstantRangeCount"},
          SIZE_MAX, layout.push_constant_ranges, describe_range);
  describe_header(fields);
}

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

void describe(Fields& fields, Value& value, std::uint32_t count) {
  using enum Value::From;
  fields.enumerant({"from", "Where the floats are", kRequired}, enumerations().value_sources,
                   value.from);
  if (value.from == Literal || value.from == SpecializationConstant) {
    fields.literals({"values", "The floats, or their defaults"}, count, value.values);
  } else {
    fields.number({"offset", "In bytes"}, value.offset);
  }
  if (value.from == SpecializationConstant) {
    fields.number({"constantID", "Of the first float", kRequired}, value.constant_id);
  }
  if (value.from == UniformBuffer) {
    fields.number({"set", "The buffer's descriptor set"}, value.set);
    fields.number({"binding", "The buffer's binding", kRequired}, value.binding);
  }
}

void describe(Fields& fields, Integer& integer, const Fields::DescribeFixed& fixed) {
  using enum Value::From;
  fields.enumerant({"from", "Where the integer is", kRequired}, enumerations().value_sources,
                   integer.from);
  if (integer.from == Literal || integer.from == SpecializationConstant) {
    fixed(fields, {"value", "The integer, or its default"}, integer.value);
  } else {
    fields.number({"offset", "Of its 32-bit word, in bytes"}, integer.offset);
  }
  if (integer.from == Literal) return;
  if (integer.from == SpecializationConstant) {
    fields.number({"constantID", "Of its 32-bit word", kRequired}, integer.constant_id);
  }
  if (integer.from == UniformBuffer) {
    fields.number({"set", "The buffer's descriptor set"}, integer.set);
    fields.number({"binding", "The buffer's binding", kRequired}, integer.binding);
  }
  fields.number({"firstBit", "Its lowest bit in the word"}, integer.first_bit);
  fields.number({"bitCount", "By default, all from the first on"}, integer.bit_count);
}

void describe_components(Fields& fields, std::array<std::uint32_t, 4>& swizzle) {
  constexpr std::array kNames = {"r", "g", "b", "a"};
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    fields.enumerant({kNames[i], "As in Vulkan"}, enumerations().component_swizzles, swizzle[i]);
  }
}

}  // namespace sinter::json
