#include "json/enumerations.hpp"

#include "common/split.hpp"
#include "sinter/state.hpp"

namespace sinter::json {
namespace {

/// Adds `names`, which are set apart by spaces, with the values from `first` on.
Enumeration with(Enumeration enumeration, const char* names, std::uint32_t first = 0) {
  for (const std::string& name : split_words(names))
    enumeration.enumerants.push_back({name, first++});
  return enumeration;
}

Enumeration list_formats() {
  Enumeration formats{"VkFormat", "VK_FORMAT_"};
  for (const std::string& name : state::format_names()) {
    formats.enumerants.push_back({name, state::find_format(name).value()});
  }
  return formats;
}

}  // namespace

const Enumerations& enumerations() {
  static const Enumerations kAll = {
      .formats = list_formats(),
      .blend_factors = with(
          {"VkBlendFactor", "VK_BLEND_FACTOR_"},
          "ZERO ONE SRC_COLOR ONE_MINUS_SRC_COLOR DST_COLOR ONE_MINUS_DST_COLOR SRC_ALPHA "
          "ONE_MINUS_SRC_ALPHA DST_ALPHA ONE_MINUS_DST_ALPHA CONSTANT_COLOR "
          "ONE_MINUS_CONSTANT_COLOR CONSTANT_ALPHA ONE_MINUS_CONSTANT_ALPHA "
          "SRC_ALPHA_SATURATE SRC1_COLOR ONE_MINUS_SRC1_COLOR SRC1_ALPHA ONE_MINUS_SRC1_ALPHA"),
      .blend_ops = with(
          with({"VkBlendOp", "VK_BLEND_OP_"}, "ADD SUBTRACT REVERSE_SUBTRACT MIN MAX"),
          "ZERO SRC DST SRC_OVER DST_OVER SRC_IN DST_IN SRC_OUT DST_OUT SRC_ATOP DST_ATOP XOR "
          "MULTIPLY SCREEN OVERLAY DARKEN LIGHTEN COLORDODGE COLORBURN HARDLIGHT SOFTLIGHT "
          "DIFFERENCE EXCLUSION INVERT INVERT_RGB LINEARDODGE LINEARBURN VIVIDLIGHT LINEARLIGHT "
          "PINLIGHT HARDMIX HSL_HUE HSL_SATURATION HSL_COLOR HSL_LUMINOSITY PLUS PLUS_CLAMPED "
          "PLUS_CLAMPED_ALPHA PLUS_DARKER MINUS MINUS_CLAMPED CONTRAST INVERT_OVG RED GREEN BLUE",
          1000148000),
      .blend_overlaps =
          with({"VkBlendOverlapEXT", "VK_BLEND_OVERLAP_"}, "UNCORRELATED DISJOINT CONJOINT"),
      .logic_ops = with(
          {"VkLogicOp", "VK_LOGIC_OP_"},
          "CLEAR AND AND_REVERSE COPY AND_INVERTED NO_OP XOR OR NOR EQUIVALENT INVERT OR_REVERSE "
          "COPY_INVERTED OR_INVERTED NAND SET"),
      .compare_ops =
          with({"VkCompareOp", "VK_COMPARE_OP_"},
               "NEVER LESS EQUAL LESS_OR_EQUAL GREATER NOT_EQUAL GREATER_OR_EQUAL ALWAYS"),
      .component_swizzles =
          with({"VkComponentSwizzle", "VK_COMPONENT_SWIZZLE_"}, "IDENTITY ZERO ONE R G B A"),
      .filters = with({"VkFilter", "VK_FILTER_"}, "NEAREST LINEAR"),
      .mipmap_modes = with({"VkSamplerMipmapMode", "VK_SAMPLER_MIPMAP_MODE_"}, "NEAREST LINEAR"),
      .sample_counts = {"VkSampleCountFlagBits",
                        "VK_SAMPLE_COUNT_",
                        {{"1", 1}, {"2", 2}, {"4", 4}, {"8", 8}, {"16", 16}, {"32", 32}}},
      .surface_transforms = {"VkSurfaceTransformFlagBitsKHR",
                             "VK_SURFACE_TRANSFORM_",
                             {{"IDENTITY", 1},
                              {"ROTATE_90", 2},
                              {"ROTATE_180", 4},
                              {"ROTATE_270", 8},
                              {"HORIZONTAL_MIRROR", 16},
                              {"HORIZONTAL_MIRROR_ROTATE_90", 32},
                              {"HORIZONTAL_MIRROR_ROTATE_180", 64},
                              {"HORIZONTAL_MIRROR_ROTATE_270", 128}}},
      .destination_reads = with({"way to read", ""}, "inputAttachment storageImage sampledCopy"),
      .value_sources =
          with({"source", ""}, "literal specializationConstant pushConstant uniformBuffer"),
  };
  return kAll;
}

}  // namespace sinter::json
