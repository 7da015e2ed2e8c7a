#include "cli/state/fields.hpp"

#include <type_traits>

#include "cli/state/enumerations.hpp"

namespace sinter::cli {
namespace {

using namespace state;

constexpr bool kRequired = true;
/// Many times what devices offer.
constexpr std::size_t kMaxLocations = 256;

template <class Target>
auto into(Target& target) {
  return [&target](auto value) {
    if constexpr (std::is_enum_v<Target>) {
      target = static_cast<Target>(value);
    } else {
      target = std::move(value);
    }
  };
}

void describe_destination(Fields& f, Destination& d) {
  f.enumerant({"read", "How the shader reads what the attachment holds", kRequired},
              destination_reads(), into(d.read));
  f.number({"set", "The descriptor set of that image"}, into(d.set));
  f.number({"binding", "Its binding, which must be free", kRequired}, into(d.binding));
  f.number({"inputAttachmentIndex", "By default the lowest that is free"},
           into(d.input_attachment_index));
}

void describe_attachment(Fields& f, Attachment& a) {
  f.enumerant({"format", "The format to blend in", kRequired}, formats(), into(a.format));
  f.enumerant({"viewFormat", "The UINT format that the image really has"}, formats(),
              into(a.view_format));
  f.flag({"paddingAlpha", "The alpha channel is padding, and reads as 1"}, a.padding_alpha);
  f.flag({"blendEnable", "As in Vulkan"}, a.blend_enable);
  f.enumerant({"srcColorBlendFactor", "As in Vulkan"}, blend_factors(),
              into(a.src_color_blend_factor));
  f.enumerant({"dstColorBlendFactor", "As in Vulkan"}, blend_factors(),
              into(a.dst_color_blend_factor));
  f.enumerant({"colorBlendOp", "As in Vulkan"}, blend_ops(), into(a.color_blend_op));
  f.enumerant({"srcAlphaBlendFactor", "As in Vulkan"}, blend_factors(),
              into(a.src_alpha_blend_factor));
  f.enumerant({"dstAlphaBlendFactor", "As in Vulkan"}, blend_factors(),
              into(a.dst_alpha_blend_factor));
  f.enumerant({"alphaBlendOp", "As in Vulkan"}, blend_ops(), into(a.alpha_blend_op));
  f.channels({"colorWriteMask", "The channels to write; by default RGBA"}, a.color_write_mask);
  f.object({"destination", "Needed if the result depends on what the attachment holds"},
           [&](Fields& inner) { describe_destination(inner, a.destination.emplace()); });
}

void describe_color_output(Fields& f, ColorOutput& c) {
  f.objects({.name = "attachments",
             .help = "By Location; null leaves one to the device",
             .has_gaps = true},
            kMaxAttachments, [&](Fields& inner, std::size_t i) {
              describe_attachment(inner, c.attachments[i].emplace());
            });
  f.flags({"colorWriteEnables", "As in Vulkan; one for each attachment"}, c.color_write_enables);
  f.flag({"logicOpEnable", "As in Vulkan"}, c.logic_op_enable);
  f.enumerant({"logicOp", "As in Vulkan"}, logic_ops(), into(c.logic_op));
  f.floats({"blendConstants", "Red, green, blue and alpha"}, 4, into(c.blend_constants));
  f.flag({"clampBlendFactors", "Clamp the factors too, as Vulkan's text says"},
         c.clamp_blend_factors);
  f.flag({"srcPremultiplied", "For the advanced equations"}, c.src_premultiplied);
  f.flag({"dstPremultiplied", "For the advanced equations"}, c.dst_premultiplied);
  f.enumerant({"blendOverlap", "For the advanced equations"}, blend_overlaps(),
              into(c.blend_overlap));
  f.enumerant({"rasterizationSamples", "By default 1"}, sample_counts(),
              into(c.rasterization_samples));
  f.flag({"sampleShadingEnable", "The pipeline shades every sample anyway"},
         c.sample_shading_enable);
  f.flag({"alphaToCoverageEnable", "As in Vulkan"}, c.alpha_to_coverage_enable);
  f.flag({"alphaToOneEnable", "As in Vulkan"}, c.alpha_to_one_enable);
  f.flag({"alphaToOneAllColors", "It applies to every colour, as in OpenGL"},
         c.alpha_to_one_all_colors);
  f.object({"alphaTest", "Discard unless the alpha of Location 0 passes"}, [&](Fields& inner) {
    ColorOutput::AlphaTest& test = c.alpha_test.emplace(ColorOutput::AlphaTest());
    inner.enumerant({"compareOp", "Of alpha with the reference", kRequired}, compare_ops(),
                    into(test.compare_op));
    inner.floats({"reference", "One float"}, 1, into(test.reference));
  });
  f.flag({"broadcastColor", "Location 0 is the colour of every attachment named"},
         c.broadcast_color);
  f.flag({"clampFragmentColor", "Saturate float colours"}, c.clamp_fragment_color);
}

void describe_clipping(Fields& f, Clipping& c) {
  f.number({"enableMask", "Bit i enables plane or distance i"}, into(c.enable_mask));
  f.floats({"planes", "Four floats for each"}, 4 * kMaxClipPlanes, into(c.planes));
  f.text({"clipVertex", "The output that planes test instead of Position"}, c.clip_vertex);
  f.number({"clipVertexLocation", "That output, by its Location"}, into(c.clip_vertex_location));
  f.flag({"asVaryings", "Carry distances as varyings, and discard"}, c.as_varyings);
  f.number({"location", "The first Location of those varyings"}, into(c.location));
}

void describe_rasterization(Fields& f, Rasterization& r) {
  f.object({"clipping", "Clip planes and distances"},
           [&](Fields& inner) { describe_clipping(inner, r.clipping); });
  f.flag({"negativeOneToOne", "The shader's depths run from -w to w"}, r.negative_one_to_one);
  f.floats({"flipY", "Turn the picture over; the framebuffer's height"}, 1, into(r.flip_y));
  f.flag({"pixelCenterInteger", "Pixel centres have whole coordinates"}, r.pixel_center_integer);
  f.object({"pointSize", "Write or clamp the size of points"}, [&](Fields& inner) {
    Rasterization::PointSize& point = r.point_size.emplace();
    inner.floats({"size", "Written instead of the shader's own"}, 1, into(point.size));
    inner.floats({"min", "One float"}, 1, into(point.min));
    inner.floats({"max", "One float"}, 1, into(point.max));
  });
  f.numbers({"pointSpriteLocations", "Inputs that become (PointCoord, 0, 1)"},
            r.point_sprite_locations);
  f.numbers({"clampColorLocations", "Varyings to saturate"}, r.clamp_color_locations);
  f.numbers({"flatShadingLocations", "Inputs that become Flat"}, r.flat_shading_locations);
  f.objects({"twoSidedColors", "Inputs that depend on the facing"}, kMaxLocations,
            [&](Fields& inner, std::size_t /*index*/) {
              Rasterization::TwoSidedColor& color = r.two_sided_colors.emplace_back();
              inner.number({"frontLocation", "The input that the shader reads", kRequired},
                           into(color.front_location));
              inner.number({"backLocation", "Read instead for a back face", kRequired},
                           into(color.back_location));
            });
}

void describe_attribute(Fields& f, VertexAttribute& a) {
  f.number({"location", "Of the vertex input", kRequired}, into(a.location));
  f.enumerant({"format", "What the buffer holds", kRequired}, formats(), into(a.format));
  f.enumerant({"viewFormat", "The UINT format that the device fetches"}, formats(),
              into(a.view_format));
}

}  // namespace

void describe(Fields& fields, PipelineState& state) {
  std::string schema;
  fields.text({"$schema", "For editors"}, schema);
  describe_color_output(fields, state.color_output);
  describe_rasterization(fields, state.rasterization);
  fields.objects({"vertexAttributes", "Inputs that the shader decodes itself"}, kMaxLocations,
                 [&](Fields& inner, std::size_t /*index*/) {
                   describe_attribute(inner, state.vertex_attributes.emplace_back());
                 });
}

void describe(Fields& fields, Value& value, std::uint32_t count) {
  using enum Value::From;
  fields.enumerant({"from", "Where the floats are", kRequired}, value_sources(), into(value.from));
  if (value.from == Literal || value.from == SpecializationConstant) {
    fields.literals({"values", "The floats, or their defaults"}, count, value.values);
  } else {
    fields.number({"offset", "In bytes"}, into(value.offset));
  }
  if (value.from == SpecializationConstant) {
    fields.number({"constantID", "Of the first float", kRequired}, into(value.constant_id));
  }
  if (value.from == UniformBuffer) {
    fields.number({"set", "The buffer's descriptor set"}, into(value.set));
    fields.number({"binding", "The buffer's binding", kRequired}, into(value.binding));
  }
}

}  // namespace sinter::cli
