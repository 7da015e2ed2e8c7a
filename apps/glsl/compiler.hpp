// GLSL and HLSL to SPIR-V, through glslang and with none of its optimisation. Every function is
// safe to call from several threads.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinter/result.hpp"

namespace sinter::glsl {

/// Stages go by their usual file extensions.
inline constexpr std::array<std::string_view, 14> kStages = {
    "vert", "tesc",  "tese",  "geom",  "frag",  "comp", "rgen",
    "rint", "rahit", "rchit", "rmiss", "rcall", "task", "mesh"};

inline constexpr std::array<std::string_view, 2> kLanguages = {"glsl", "hlsl"};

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

/// What a `#version` line says.
struct Version {
  enum class Profile { None, Core, Compatibility, Es };

  int number;
  Profile profile;
};

/// A number that is added to every binding of one kind, whether the source gives it or not.
struct BindingBase {
  enum class Kind { Sampler, Texture, Image, UniformBuffer, StorageBuffer, UnorderedAccess };

  Kind kind;
  /// Empty for every stage.
  std::string stage;
  std::uint32_t base;
};

/// The set and binding of an HLSL register, such as "t3".
struct RegisterBinding {
  /// Empty for every stage.
  std::string stage;
  std::string name;
  std::uint32_t set;
  std::uint32_t binding;
};

struct Options {
  /// One of `kStages`. If empty, `#pragma shader_stage` decides, or else the file's name.
  std::string stage;
  /// One of `kLanguages`. If empty, the file's name decides.
  std::string language;
  /// Of HLSL.
  std::string entry_point = "main";
  /// One of `kTargetEnvs`.
  std::string target_env = "vulkan1.0";
  /// By default, the newest that the target takes.
  std::optional<std::uint32_t> spirv_minor_version;
  /// Of GLSL. It overrides the source's own.
  std::optional<Version> version;
  std::vector<std::string> include_dirs;
  /// `NAME` or `NAME=VALUE`. The last for a name counts.
  std::vector<std::string> defines;
  /// Names of glslang's resource limits, each followed by its value, set apart by white space.
  std::string limits;
  DebugInfo debug_info = DebugInfo::Names;

  /// Give a Location to each input and output that has none.
  bool assign_locations = false;
  /// Give a binding to each resource that has none.
  bool assign_bindings = false;
  /// Take what only OpenGL allows, such as gl_VertexID, and put loose uniforms in a block.
  bool opengl_style = false;
  /// The last for a kind counts.
  std::vector<BindingBase> binding_bases;
  std::vector<RegisterBinding> register_bindings;
  /// Textures become combined image samplers, and samplers go.
  bool combine_samplers = false;
  bool invert_y = false;
  /// min, max and clamp prefer a number to a NaN.
  bool nan_clamp = false;
  /// Lay out GLSL's blocks as HLSL would.
  bool hlsl_offsets = false;
  /// A register's letter, rather than the resource's type, says which base applies.
  bool hlsl_io_map = false;
  bool hlsl_16_bit_types = false;
  /// Record semantics and counter buffers, with SPV_GOOGLE_hlsl_functionality1.
  bool hlsl_reflection = false;
};

struct Source {
  std::string_view text;
  /// Names it in messages. `#include "..."` looks beside it first.
  std::string path;
};

struct Message {
  enum class Severity { Warning, Error };

  Severity severity;
  /// "FILE:LINE", or only the file.
  std::string place;
  /// One line.
  std::string text;
};

/// What became of one source.
struct Output {
  /// `Nowhere` is a failure with no message, since the remedy depends on the program.
  enum class StageFrom { Options, Pragma, Name, Nowhere };

  /// Adds an error.
  void fail(std::string place, std::string cause) {
    messages.push_back({Message::Severity::Error, std::move(place), std::move(cause)});
    failed = true;
  }

  bool failed = false;
  /// What glslang makes of HLSL is not valid until it is legalised.
  std::vector<std::uint32_t> words;
  /// Of `preprocess`.
  std::string text;
  StageFrom stage_from = StageFrom::Options;
  std::vector<Message> messages;
  /// The path of each file that was included, once, even after a failure.
  std::vector<std::string> included;
};

/// Several sources are stages of one pipeline, whose varyings and resources are matched by name
/// as they are assigned. There is an output for each, and no module unless none has failed.
std::vector<Output> compile(std::span<const Source> sources, const Options& options);

/// The text compiles to the same code, and needs no other file. No stage need be known.
Output preprocess(const Source& source, const Options& options);

/// From SPIR-V assembly, for the version that `options` give.
Output assemble(const Source& source, const Options& options);
Result<std::string> disassemble(std::span<const std::uint32_t> words);

/// A line each for SPIRV-Tools and glslang.
std::string versions();

}  // namespace sinter::glsl
