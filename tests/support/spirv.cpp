#include "tests/support/spirv.hpp"

#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

namespace sinter::test {
namespace {

spv_target_env parse_env(const std::string& name) {
  spv_target_env env{};
  if (!spvParseTargetEnv(name.c_str(), &env)) throw std::runtime_error("unknown target " + name);
  return env;
}

/// SPIRV-Tools, with its errors collected.
struct Tools {
  explicit Tools(const std::string& env) : api(parse_env(env)) {
    api.SetMessageConsumer(
        [this](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
          if (level <= SPV_MSG_ERROR) errors += message;
        });
  }

  spvtools::SpirvTools api;
  std::string errors;
};

}  // namespace

Words assemble(std::string_view text, const std::string& env) {
  Tools tools(env);
  Words words;
  if (!tools.api.Assemble(text.data(), text.size(), &words,
                          SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS)) {
    throw std::runtime_error("spirv-as: " + tools.errors);
  }
  return words;
}

std::string disassemble(std::span<const std::uint32_t> words) {
  Tools tools("spv1.6");
  std::string text;
  if (!tools.api.Disassemble(words.data(), words.size(), &text)) {
    throw std::runtime_error("spirv-dis: " + tools.errors);
  }
  return text;
}

Words compile_glsl(std::string_view source, const std::string& stage, const std::string& env,
                   glsl::DebugInfo debug_info) {
  const glsl::Source file = {source, "shader." + stage};
  glsl::Output output =
      glsl::compile({&file, 1}, {.stage = stage, .target_env = env, .debug_info = debug_info})[0];
  if (!output.failed) return std::move(output.words);
  std::string log = "glslang:";
  for (const glsl::Message& each : output.messages) log += " " + each.place + ": " + each.text;
  throw std::runtime_error(log);
}

std::string validation_error(std::span<const std::uint32_t> words, const std::string& env) {
  Tools tools(env);
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  if (tools.api.Validate(words.data(), words.size(), options)) return "";
  return tools.errors.empty() ? "invalid module" : tools.errors;
}

int spirv_tools_year() {
  const std::string version = spvSoftwareVersionString();  // "v2023.1" or "2026.2"
  return std::stoi(version.substr(version.starts_with('v') ? 1 : 0));
}

}  // namespace sinter::test
