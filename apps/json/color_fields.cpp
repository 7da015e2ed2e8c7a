// The keys of colour output: attachments, blending, multisampling and the alpha test.

#include "json/describe.hpp"

namespace sinter::json {
namespace {

using namespace state;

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

}  // namespace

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

}  // namespace sinter::json
