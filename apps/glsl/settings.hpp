// `Options`, in glslang's terms.
#pragma once

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <string>
#include <string_view>

#include "glsl/compiler.hpp"

namespace sinter::glsl {

/// What does not depend on the source.
struct Settings {
  glslang::EShClient client;
  glslang::EShTargetClientVersion client_version;
  glslang::EShTargetLanguageVersion spirv_version;
  TBuiltInResource limits;
  std::string preamble;
};

/// Fails if an option is bad.
Result<Settings> settings_for(const Options& options);

/// `stage` is one of `kStages`.
EShLanguage language_of(std::string_view stage);

EShMessages rules_for(const Options& options, const Settings& settings, bool is_hlsl);

/// `settings` must outlive `shader`.
void configure(glslang::TShader& shader, const Options& options, const Settings& settings,
               bool is_hlsl);

}  // namespace sinter::glsl
