#include "cli/state/enumerations.hpp"

#include <sstream>

namespace sinter::cli {
namespace {

/// Adds `names`, which are set apart by spaces, with the values from `first` on.
Enumeration with(Enumeration enumeration, const char* names, std::uint32_t first = 0) {
  std::istringstream words(names);
  for (std::string name; words >> name;) enumeration.enumerants.push_back({name, first++});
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

const Enumeration& formats() {
  static const Enumeration kNames = list_formats();
  return kNames;
}

const Enumeration& blend_factors() {
  static const Enumeration kNames = with(
      {"VkBlendFactor", "VK_BLEND_FACTOR_"},
      "ZERO ONE SRC_COLOR ONE_MINUS_SRC_COLOR DST_COLOR ONE_MINUS_DST_COLOR SRC_ALPHA "
      "ONE_MINUS_SRC_ALPHA DST_ALPHA ONE_MINUS_DST_ALPHA CONSTANT_COLOR ONE_MINUS_CONSTANT_COLOR "
      "CONSTANT_ALPHA ONE_MINUS_CONSTANT_ALPHA SRC_ALPHA_SATURATE SRC1_COLOR "
      "ONE_MINUS_SRC1_COLOR SRC1_ALPHA ONE_MINUS_SRC1_ALPHA");
  return kNames;
}

const Enumeration& blend_ops() {
  static const Enumeration kNames =
      with(with({"VkBlendOp", "VK_BLEND_OP_"}, "ADD SUBTRACT REVERSE_SUBTRACT MIN MAX"),
           "ZERO SRC DST SRC_OVER DST_OVER SRC_IN DST_IN SRC_OUT DST_OUT SRC_ATOP DST_ATOP XOR "
           "MULTIPLY SCREEN OVERLAY DARKEN LIGHTEN COLORDODGE COLORBURN HARDLIGHT SOFTLIGHT "
           "DIFFERENCE EXCLUSION INVERT INVERT_RGB LINEARDODGE LINEARBURN VIVIDLIGHT LINEARLIGHT "
           "PINLIGHT HARDMIX HSL_HUE HSL_SATURATION HSL_COLOR HSL_LUMINOSITY PLUS PLUS_CLAMPED "
           "PLUS_CLAMPED_ALPHA PLUS_DARKER MINUS MINUS_CLAMPED CONTRAST INVERT_OVG RED GREEN BLUE",
           1000148000);
  return kNames;
}

const Enumeration& blend_overlaps() {
  static const Enumeration kNames =
      with({"VkBlendOverlapEXT", "VK_BLEND_OVERLAP_"}, "UNCORRELATED DISJOINT CONJOINT");
  return kNames;
}

const Enumeration& logic_ops() {
  static const Enumeration kNames =
      with({"VkLogicOp", "VK_LOGIC_OP_"},
           "CLEAR AND AND_REVERSE COPY AND_INVERTED NO_OP XOR OR NOR EQUIVALENT INVERT OR_REVERSE "
           "COPY_INVERTED OR_INVERTED NAND SET");
  return kNames;
}

const Enumeration& compare_ops() {
  static const Enumeration kNames =
      with({"VkCompareOp", "VK_COMPARE_OP_"},
           "NEVER LESS EQUAL LESS_OR_EQUAL GREATER NOT_EQUAL GREATER_OR_EQUAL ALWAYS");
  return kNames;
}

const Enumeration& sample_counts() {
  static const Enumeration kNames = {
      "VkSampleCountFlagBits",
      "VK_SAMPLE_COUNT_",
      {{"1", 1}, {"2", 2}, {"4", 4}, {"8", 8}, {"16", 16}, {"32", 32}}};
  return kNames;
}

const Enumeration& destination_reads() {
  static const Enumeration kNames =
      with({"way to read", ""}, "inputAttachment storageImage sampledCopy");
  return kNames;
}

const Enumeration& value_sources() {
  static const Enumeration kNames =
      with({"source", ""}, "literal specializationConstant pushConstant uniformBuffer");
  return kNames;
}

}  // namespace sinter::cli
