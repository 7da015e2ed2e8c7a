// Reads the text that glslang writes: its log, and the output of its preprocessor.
#pragma once

#include <string>
#include <string_view>

#include "glsl/compiler.hpp"

namespace sinter::glsl {

/// Every preamble starts with this, so that no source need ask for `#include`.
inline constexpr std::string_view kIncludeExtension =
    "#extension GL_GOOGLE_include_directive : enable\n";

/// Adds the messages of `log` to `output`. `path` is the place of those that name none.
void read_log(std::string_view log, const std::string& path, Output& output);

/// The preprocessor writes the preamble ahead of `#version`, where no compiler takes it. This moves
/// it behind, or drops it if nothing needs it, and keeps each line's number.
std::string place_preamble(std::string_view preprocessed, const std::string& path);

/// The stage that `#pragma shader_stage` gives, or "". `preprocessed` has its preamble in place.
/// An unknown stage, or two, fail `output`.
std::string_view declared_stage(std::string_view preprocessed, const std::string& path,
                                Output& output);

}  // namespace sinter::glsl
