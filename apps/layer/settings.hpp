// What the environment asks of the layer. docs/layer.md describes each variable.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sinter/sinter.hpp"

namespace sinter::layer {

/// The one pass that the layer runs beside those of the schedule.
inline constexpr std::string_view kVectorizeUniforms = "vectorize-uniforms";

/// A set of the kinds of state that the layer can move into shaders.
struct Lowerings {
  bool blend = false;
  bool logic_op = false;
  bool clip = false;
  bool cull = false;
  bool vertex_formats = false;

  bool reads_destination() const { return blend || logic_op; }
  bool any() const { return reads_destination() || clip || cull || vertex_formats; }
  /// As SINTER_LOWER spells them.
  std::vector<std::string_view> names() const;
};

/// The settings that change what a job compiles to.
struct CompilerSettings {
  bool exact = false;
  std::vector<std::string> disabled_passes;
  bool vectorize_uniforms = true;
  bool link = true;
};

struct CacheSettings {
  /// In bytes. 0 turns the cache off.
  std::uint64_t limit = 0;
  /// Empty if the user has no cache folder.
  std::filesystem::path folder;
};

enum class Bake {
  Never,
  /// In the background, for values that hold steady.
  Steady,
  /// For testing: every value, when it is first used.
  Always,
};

struct Settings {
  CompilerSettings compiler;
  CacheSettings cache;
  /// Those that SINTER_LOWER names, and whether it also asks for whatever a device lacks.
  Lowerings lower;
  bool lowers_missing = false;
  Bake bake = Bake::Never;
  /// Empty if not wanted.
  std::filesystem::path report;
  std::filesystem::path dump;

  bool may_lower() const { return lower.any() || lowers_missing; }
};

Result<Settings> read_settings();

/// Tells the user, on stderr.
void warn(std::string_view message);

}  // namespace sinter::layer
