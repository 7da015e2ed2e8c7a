// Vulkan's names for the values in a state file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sinter::json {

struct Enumeration {
  struct Enumerant {
    std::string name;
    std::uint32_t value;
  };

  /// Such as "VkBlendOp" and "VK_BLEND_OP_". Sinter's own have no prefix, and cannot be numbers.
  std::string_view type;
  std::string_view prefix;
  std::vector<Enumerant> enumerants;
};

struct Enumerations {
  Enumeration formats;
  Enumeration blend_factors;
  Enumeration blend_ops;
  Enumeration blend_overlaps;
  Enumeration logic_ops;
  Enumeration compare_ops;
  Enumeration component_swizzles;
  Enumeration filters;
  Enumeration mipmap_modes;
  Enumeration sample_counts;
  Enumeration surface_transforms;
  Enumeration destination_reads;
  Enumeration value_sources;
};
const Enumerations& enumerations();

}  // namespace sinter::json
