#include "ir/debug_info.hpp"

namespace sinter::ir {

ExtSet classify_set(std::string_view name) {
  if (name == "GLSL.std.450") return ExtSet::Glsl;
  if (name == "OpenCL.std") return ExtSet::OpenCl;
  if (name.starts_with("NonSemantic.Shader.DebugInfo.")) return ExtSet::DebugInfo;
  if (name == "DebugInfo" || name == "OpenCL.DebugInfo.100") return ExtSet::LegacyDebugInfo;
  if (name.starts_with("NonSemantic.")) return ExtSet::NonSemantic;
  return name.starts_with("SPV_AMD_") ? ExtSet::Opaque : ExtSet::Unknown;
}

}  // namespace sinter::ir
