#pragma once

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
  Task = 0x40,
  Mesh = 0x80,
};

/// Such as "tessellation control".
inline std::string_view stage_name(ShaderStage stage) {
  switch (stage) {
    case ShaderStage::Vertex: return "vertex";
    case ShaderStage::TessellationControl: return "tessellation control";
    case ShaderStage::TessellationEvaluation: return "tessellation evaluation";
    case ShaderStage::Geometry: return "geometry";
    case ShaderStage::Fragment: return "fragment";
    case ShaderStage::Task: return "task";
    case ShaderStage::Mesh: return "mesh";
  }
  return "unknown";
}

}  // namespace sinter
