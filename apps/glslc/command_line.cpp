#include "glslc/command_line.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "glslc/flags.hpp"

namespace sinter::glslc {
namespace {

/// Where `glslc --show-limits` differs from glslang. A shader can read these, as gl_MaxDrawBuffers.
constexpr const char* kLimits =
    "MaxAtomicCounterBufferSize 32 MaxComputeUniformComponents 512 MaxDrawBuffers 8 "
    "MaxFragmentAtomicCounterBuffers 0 MaxFragmentUniformComponents 1024 "
    "MaxFragmentUniformVectors 256 MaxGeometryUniformComponents 512 "
    "MaxGeometryVaryingComponents 60 MaxLights 8 MaxTextureCoords 8 MaxTextureImageUnits 16 "
    "MaxTextureUnits 2 MaxVaryingFloats 60 MaxVaryingVectors 15 MaxVertexAttribs 16 "
    "MaxVertexTextureImageUnits 16 MaxVertexUniformVectors 256";

bool matches(const Flag& flag, std::string_view argument) {
  const bool may_join =
      flag.value == Flag::Value::Joined || flag.value == Flag::Value::JoinedOrNext;
  return may_join ? argument.starts_with(flag.name) : argument == flag.name;
}

/// Takes the flag's values off `rest`.
Result<void> apply(std::string_view argument, std::span<const std::string_view>& rest,
                   Request& request) {
  const std::span<const Flag> flags = all_flags();
  const auto flag =
      std::ranges::find_if(flags, [&](auto& each) { return matches(each, argument); });
  if (flag == flags.end()) {
    const char* cause = argument.starts_with("--") ? "unsupported option" : "unknown argument";
    return cli::bad_option(fmt::format("{}: '{}'", cause, argument));
  }
  std::string_view value = argument.substr(flag->name.size());
  if (value.empty() && flag->value != Flag::Value::None && flag->value != Flag::Value::Joined) {
    if (rest.empty()) return cli::bad_option(fmt::format("argument to '{}' is missing", argument));
    value = rest.front();
    rest = rest.subspan(1);
  }
  return flag->apply({request, argument, std::string(value), rest});
}

/// What is wrong with the request as a whole, or null.
const char* conflict_in(const Request& request) {
  const bool has_several = request.files.size() > 1;
  const bool shapes_rule = request.depfile || request.rule_target;
  const bool is_rule = request.product == Product::Rule;
  if (request.files.empty()) return "no input files";
  if (has_several && request.product == Product::Program) {
    return "several files cannot be linked; use -c to compile each";
  }
  if (has_several && request.output) return "-o names one output, but there are several files";
  if (is_rule && request.wants_depfile) return "-M and -MD cannot be given together";
  if (shapes_rule && !is_rule && !request.wants_depfile) return "-MF and -MT need -M or -MD";
  if (shapes_rule && has_several) return "-MF and -MT are for one file, but there are several";
  if (request.form && request.product > Product::Module) {
    return "-mfmt cannot be given with -S, -E or -M";
  }
  return nullptr;
}

}  // namespace

Result<Request> parse_command_line(std::span<const std::string_view> arguments) {
  Request request = {.source = {.limits = kLimits}};
  while (!arguments.empty()) {
    const std::string_view argument = arguments.front();
    arguments = arguments.subspan(1);
    if (argument == cli::kStandardStream || !argument.starts_with('-')) {
      const glsl::Options& now = request.source;
      request.files.push_back({std::string(argument), now.stage, now.language, now.entry_point});
      continue;
    }
    if (const Result<void> done = apply(argument, arguments, request); !done) return done.error();
    if (request.wants_help || request.wants_version) return request;
  }
  if (const char* conflict = conflict_in(request)) return cli::bad_option(conflict);
  request.hides_warnings |= request.product == Product::Rule;
  return request;
}

std::string help() {
  constexpr std::size_t kColumn = 34;
  std::string text =
      "Compiles GLSL and HLSL to SPIR-V as glslc does, with Sinter as the optimiser.\n\n"
      "Usage: sinter-glslc [FLAGS] FILE...\n\nA FILE of - is stdin.\n\n";
  for (const Flag& flag : all_flags()) {
    std::string usage = fmt::format("  {}{}", flag.name, flag.placeholder);
    if (usage.size() > kColumn) usage += "\n" + std::string(kColumn, ' ');
    text += fmt::format("{:{}}  {}\n", usage, kColumn, flag.help);
  }
  return text;
}

}  // namespace sinter::glslc
