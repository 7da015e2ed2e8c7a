#include "glsl/settings.hpp"

#include <glslang/build_info.h>

#include <algorithm>
#include <map>

#include "common/split.hpp"
#include "glsl/texts.hpp"

namespace sinter::glsl {
namespace {

/// In the order of `kStages`.
constexpr std::array<EShLanguage, kStages.size()> kGlslangStages = {
    EShLangVertex,  EShLangTessControl, EShLangTessEvaluation, EShLangGeometry, EShLangFragment,
    EShLangCompute, EShLangRayGen,      EShLangIntersect,      EShLangAnyHit,   EShLangClosestHit,
    EShLangMiss,    EShLangCallable,    EShLangTask,           EShLangMesh};

struct Target {
  glslang::EShClient client;
  glslang::EShTargetClientVersion version;
  std::uint32_t spirv_minor_version;
};

// Vulkan 1.4 takes the same SPIR-V as 1.3, which older releases of glslang fall back on.
#if GLSLANG_VERSION_MAJOR >= 16
constexpr auto kVulkan14 = glslang::EShTargetVulkan_1_4;
#else
constexpr auto kVulkan14 = glslang::EShTargetVulkan_1_3;
#endif

/// In the order of `kTargetEnvs`.
constexpr std::array<Target, kTargetEnvs.size()> kTargets = {{
    {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0, 0},
    {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1, 3},
    {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1, 4},
    {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2, 5},
    {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_3, 6},
    {glslang::EShClientVulkan, kVulkan14, 6},
    {glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450, 0},
}};

/// In the order of `BindingBase::Kind`.
constexpr std::array kResourceTypes = {glslang::EResSampler, glslang::EResTexture,
                                       glslang::EResImage,   glslang::EResUbo,
                                       glslang::EResSsbo,    glslang::EResUav};

std::size_t index_in(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) - names.begin();
}

Error bad_setting(std::string message) { return {ErrorKind::InvalidOption, std::move(message)}; }

Result<std::string> preamble_for(const std::vector<std::string>& defines) {
  std::map<std::string, std::string> macros;
  for (const std::string& define : defines) {
    if (define.find_first_of("\r\n") != std::string::npos || define.ends_with('\\')) {
      return bad_setting("a macro definition must be one line");
    }
    const std::size_t equals = define.find('=');
    macros[define.substr(0, equals)] =
        equals == std::string::npos ? "1" : define.substr(equals + 1);
  }
  std::string text;
  for (const auto& [name, value] : macros) text += "#define " + name + " " + value + "\n";
  return text.append(kIncludeExtension);
}

/// glslang would print its complaints on stdout, and go on.
Result<TBuiltInResource> limits_for(std::string text) {
  TBuiltInResource limits = *GetDefaultResources();
  const std::vector<std::string> words = split_words(text);
  if (words.empty()) return limits;
  const std::string known = "\n" + GetDefaultTBuiltInResourceString();
  for (std::size_t i = 0; i < words.size(); i += 2) {
    if (known.find("\n" + words[i] + " ") == std::string::npos) {
      return bad_setting("unknown resource limit " + words[i]);
    }
    std::string_view digits = i + 1 < words.size() ? words[i + 1] : std::string_view();
    if (digits.starts_with('-')) digits.remove_prefix(1);
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
      return bad_setting("the resource limit " + words[i] + " needs a whole number");
    }
  }
  DecodeResourceLimits(&limits, text.data());
  return limits;
}

/// Newer releases of glslang count combined image samplers apart from textures.
template <class Type>
void shift_bindings(glslang::TShader& shader, Type type, std::uint32_t base) {
  shader.setShiftBinding(type, base);
  if constexpr (requires { Type::EResCombinedSampler; }) {
    if (type == glslang::EResTexture) shader.setShiftBinding(Type::EResCombinedSampler, base);
  }
}

void configure_bindings(glslang::TShader& shader, const Options& options) {
  const auto applies = [&](const std::string& stage) {
    return stage.empty() || language_of(stage) == shader.getStage();
  };
  shader.setAutoMapLocations(options.assign_locations);
  shader.setAutoMapBindings(options.assign_bindings);
  for (const auto& [kind, stage, base] : options.binding_bases) {
    if (applies(stage)) shift_bindings(shader, kResourceTypes[static_cast<int>(kind)], base);
  }
  std::vector<std::string> registers;
  for (const auto& [stage, name, set, binding] : options.register_bindings) {
    if (!applies(stage)) continue;
    registers.insert(registers.end(), {name, std::to_string(set), std::to_string(binding)});
  }
  shader.setResourceSetBinding(registers);
  if (options.combine_samplers) {
    shader.setTextureSamplerTransformMode(EShTexSampTransUpgradeTextureRemoveSampler);
  }
}

}  // namespace

Result<Settings> settings_for(const Options& options) {
  if (!options.stage.empty() && index_in(kStages, options.stage) == kStages.size()) {
    return bad_setting("unknown stage " + options.stage);
  }
  const std::size_t env = index_in(kTargetEnvs, options.target_env);
  if (env == kTargets.size()) return bad_setting("unknown target " + options.target_env);
  Result<std::string> preamble = preamble_for(options.defines);
  if (!preamble) return preamble.error();
  const Result<TBuiltInResource> limits = limits_for(options.limits);
  if (!limits) return limits.error();

  const Target& target = kTargets[env];
  const std::uint32_t minor = options.spirv_minor_version.value_or(target.spirv_minor_version);
  return Settings{
      target.client, target.version,
      static_cast<glslang::EShTargetLanguageVersion>(glslang::EShTargetSpv_1_0 | minor << 8),
      *limits, *std::move(preamble)};
}

EShLanguage language_of(std::string_view stage) {
  return kGlslangStages.at(index_in(kStages, stage));
}

EShMessages rules_for(const Options& options, const Settings& settings, bool is_hlsl) {
  unsigned rules = EShMsgSpvRules | EShMsgCascadingErrors;
  if (settings.client == glslang::EShClientVulkan) rules |= EShMsgVulkanRules;
  if (options.debug_info != DebugInfo::Names) rules |= EShMsgDebugInfo;
  if (is_hlsl) rules |= EShMsgReadHlsl;
  if (is_hlsl || options.hlsl_offsets) rules |= EShMsgHlslOffsets;
  if (options.hlsl_16_bit_types) rules |= EShMsgHlslEnable16BitTypes;
  return static_cast<EShMessages>(rules);
}

void configure(glslang::TShader& shader, const Options& options, const Settings& settings,
               bool is_hlsl) {
  constexpr int kClientSemanticsVersion = 100;
  shader.setPreamble(settings.preamble.c_str());
  shader.setEnvInput(is_hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, shader.getStage(),
                     settings.client, kClientSemanticsVersion);
  shader.setEnvClient(settings.client, settings.client_version);
  shader.setEnvTarget(glslang::EShTargetSpv, settings.spirv_version);
  shader.setDebugInfo(options.debug_info == DebugInfo::Full);
  shader.setInvertY(options.invert_y);
  shader.setNanMinMaxClamp(options.nan_clamp);
  configure_bindings(shader, options);
  if (is_hlsl) {
    shader.setEntryPoint(options.entry_point.c_str());
  } else if (options.opengl_style && settings.client == glslang::EShClientVulkan) {
    shader.setEnvInputVulkanRulesRelaxed();
  }
#ifdef ENABLE_HLSL
  shader.setHlslIoMapping(options.hlsl_io_map);
  if (options.hlsl_reflection) shader.setEnvTargetHlslFunctionality1();
#endif
}

}  // namespace sinter::glsl
