// GLSL to SPIR-V, through glslang and with none of its optimisation.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sinter/result.hpp"

namespace sinter::glsl {

/// Stages go by their usual file extensions.
inline constexpr std::array<std::string_view, 14> kStages = {
    "vert", "tesc",  "tese",  "geom",  "frag",  "comp", "rgen",
    "rint", "rahit", "rchit", "rmiss", "rcall", "task", "mesh"};

inline constexpr std::array<std::string_view, 7> kTargetEnvs = {
    "vulkan1.0", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2",
    "vulkan1.3", "vulkan1.4", "opengl4.5"};

enum class DebugInfo {
  Names,
  /// Also source text and OpLine.
  Lines,
  /// Also NonSemantic.Shader.DebugInfo.100.
  Full,
};

struct Options {
  /// One of `kStages`.
  std::string stage;
  /// One of `kTargetEnvs`.
  std::string target_env = "vulkan1.0";
  std::vector<std::string> include_dirs;
  /// `NAME` or `NAME=VALUE`.
  std::vector<std::string> defines;
  DebugInfo debug_info = DebugInfo::Names;
};

/// `path` names the source in messages, and `#include "..."` looks beside it first. The path of
/// each file that is included is added to `included`. Safe to call from several threads.
Result<std::vector<std::uint32_t>> compile(std::string_view source, const std::string& path,
                                           const Options& options,
                                           std::vector<std::string>* included = nullptr);

}  // namespace sinter::glsl
