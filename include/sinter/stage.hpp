#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sinter {

/// The values are those of VkShaderStageFlagBits.
enum class ShaderStage : std::uint32_t {
  Vertex = 0x1,
  TessellationControl = 0x2,
  TessellationEvaluation = 0x4,
  Geometry = 0x8,
  Fragment = 0x10,
  Compute = 0x20,
  Task = 0x40,
  Mesh = 0x80,
};

namespace detail {

/// What a stage is called in each place.
struct StageNames {
  /// VkShaderStageFlagBits.
  std::uint32_t flag;
  std::string_view flag_name;
  std::string_view name;
  /// Of its files, for glslang.
  std::string_view extension;
  /// SPIR-V's ExecutionModel, and any older one for the same stage.
  std::uint32_t model;
  std::uint32_t vendor_model = model;
};

inline constexpr std::array<StageNames, 8> kStages = {{
    {0x1, "VK_SHADER_STAGE_VERTEX_BIT", "vertex", "vert", 0},
    {0x2, "VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT", "tessellation control", "tesc", 1},
    {0x4, "VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT", "tessellation evaluation", "tese", 2},
    {0x8, "VK_SHADER_STAGE_GEOMETRY_BIT", "geometry", "geom", 3},
    {0x10, "VK_SHADER_STAGE_FRAGMENT_BIT", "fragment", "frag", 4},
    {0x20, "VK_SHADER_STAGE_COMPUTE_BIT", "compute", "comp", 5},
    {0x40, "VK_SHADER_STAGE_TASK_BIT_EXT", "task", "task", 5364, 5267},
    {0x80, "VK_SHADER_STAGE_MESH_BIT_EXT", "mesh", "mesh", 5365, 5268},
}};

/// Of the first stage in `flags`.
constexpr StageNames names_of_stage(std::uint32_t flags) {
  for (const StageNames& stage : kStages) {
    if ((flags & stage.flag) != 0) return stage;
  }
  return {0, "", "unknown", "other", UINT32_MAX};
}

/// 0 unless it is the ExecutionModel of one of these.
constexpr std::uint32_t flag_of_model(std::uint32_t model) {
  for (const StageNames& stage : kStages) {
    if (model == stage.model || model == stage.vendor_model) return stage.flag;
  }
  return 0;
}

}  // namespace detail

/// Such as "tessellation control".
inline std::string_view stage_name(ShaderStage stage) {
  return detail::names_of_stage(static_cast<std::uint32_t>(stage)).name;
}

}  // namespace sinter
