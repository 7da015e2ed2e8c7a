// SPIR-V assembly, through the SPIRV-Tools that glslang usually brings with it.
#include <glslang/Public/ShaderLang.h>

#ifdef SINTER_HAS_SPIRV_TOOLS
#include <spirv-tools/libspirv.hpp>
#endif

#include "glsl/compiler.hpp"
#include "glsl/includer.hpp"
#include "glsl/settings.hpp"

namespace sinter::glsl {

#ifdef SINTER_HAS_SPIRV_TOOLS

namespace {

/// By SPIR-V's minor version.
constexpr std::array kUniversalEnvs = {
    SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2, SPV_ENV_UNIVERSAL_1_3,
    SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5, SPV_ENV_UNIVERSAL_1_6};

std::string tools_version() { return spvSoftwareVersionString(); }

}  // namespace

Output assemble(const Source& source, const Options& options) {
  Output output;
  const Result<Settings> settings = settings_for(options);
  const Result<std::string> text = settings ? source_text(source.text) : settings.error();
  if (!text) {
    output.fail(source.path, text.error().message);
    return output;
  }
  spvtools::SpirvTools tools(kUniversalEnvs.at(settings->spirv_version >> 8 & 0xFF));
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t& at, const char* cause) {
        output.fail(source.path + ":" + std::to_string(at.line + 1), cause);
      });
  if (!tools.Assemble(text->data(), text->size(), &output.words) && !output.failed) {
    output.fail(source.path, "not SPIR-V assembly");
  }
  return output;
}

Result<std::string> disassemble(std::span<const std::uint32_t> words) {
  Error error = {ErrorKind::Unsupported, "cannot disassemble the module"};
  spvtools::SpirvTools tools(kUniversalEnvs.back());
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                               const char* cause) { error.message.append(": ").append(cause); });
  std::string text;
  const bool is_done = tools.Disassemble(
      words.data(), words.size(), &text,
      SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
  if (!is_done) return error;
  return text;
}

#else

namespace {

constexpr const char* kNoTools = "assembly needs SPIRV-Tools, which Sinter was built without";

std::string tools_version() { return "none"; }

}  // namespace

Output assemble(const Source& source, const Options& /*options*/) {
  Output output;
  output.fail(source.path, kNoTools);
  return output;
}

Result<std::string> disassemble(std::span<const std::uint32_t> /*words*/) {
  return Error{ErrorKind::Unsupported, kNoTools};
}

#endif

std::string versions() {
  const glslang::Version version = glslang::GetVersion();
  return "spirv-tools " + tools_version() + "\nglslang " + std::to_string(version.major) + "." +
         std::to_string(version.minor) + "." + std::to_string(version.patch) + "\n";
}

}  // namespace sinter::glsl
