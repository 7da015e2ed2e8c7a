#include "glsl/compiler.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>

namespace sinter::glsl {
namespace {

namespace fs = std::filesystem;

/// In the order of `kStages`.
constexpr std::array<EShLanguage, kStages.size()> kLanguages = {
    EShLangVertex,  EShLangTessControl, EShLangTessEvaluation, EShLangGeometry, EShLangFragment,
    EShLangCompute, EShLangRayGen,      EShLangIntersect,      EShLangAnyHit,   EShLangClosestHit,
    EShLangMiss,    EShLangCallable,    EShLangTask,           EShLangMesh};

struct Target {
  glslang::EShClient client;
  glslang::EShTargetClientVersion version;
  glslang::EShTargetLanguageVersion spirv;
};

// Vulkan 1.4 takes the same SPIR-V as 1.3, which older releases of glslang fall back on.
#if GLSLANG_VERSION_MAJOR >= 16
constexpr auto kVulkan14 = glslang::EShTargetVulkan_1_4;
#else
constexpr auto kVulkan14 = glslang::EShTargetVulkan_1_3;
#endif

/// In the order of `kTargetEnvs`.
constexpr std::array<Target, kTargetEnvs.size()> kTargets = {{
    {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0, glslang::EShTargetSpv_1_0},
    {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1, glslang::EShTargetSpv_1_3},
    {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1, glslang::EShTargetSpv_1_4},
    {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2, glslang::EShTargetSpv_1_5},
    {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_3, glslang::EShTargetSpv_1_6},
    {glslang::EShClientVulkan, kVulkan14, glslang::EShTargetSpv_1_6},
    {glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450, glslang::EShTargetSpv_1_0},
}};

template <class T, std::size_t N>
std::optional<T> look_up(std::string_view name, const std::array<std::string_view, N>& names,
                         const std::array<T, N>& values) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return values[found - names.begin()];
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

/// Searches as a C compiler does: `"..."` beside the including file first, then the `-I` folders.
class Includer : public glslang::TShader::Includer {
 public:
  Includer(const std::vector<std::string>& dirs, std::vector<std::string>* included)
      : dirs_(dirs), included_(included) {}

  IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override {
    return open(fs::path(includer).parent_path() / name, depth);
  }

  IncludeResult* includeSystem(const char* name, const char*, std::size_t depth) override {
    for (const std::string& dir : dirs_) {
      if (IncludeResult* result = open(fs::path(dir) / name, depth)) return result;
    }
    // A result with no name is an error message.
    return keep("", too_deep_ ? "nested too deeply" : "file not found");
  }

  void releaseInclude(IncludeResult*) override {}

 private:
  static constexpr std::size_t kMaxDepth = 200;

  IncludeResult* open(const fs::path& path, std::size_t depth) {
    // glslang has no limit of its own.
    too_deep_ |= depth > kMaxDepth;
    if (too_deep_) return nullptr;
    std::error_code error;
    std::ifstream file(path, std::ios::binary);
    if (!file || !fs::is_regular_file(path, error)) return nullptr;
    std::ostringstream text;
    text << file.rdbuf();
    if (included_) included_->push_back(path.string());
    return keep(path.string(), without_byte_order_mark(text.view()));
  }

  IncludeResult* keep(const std::string& name, std::string_view text) {
    const std::string& kept = texts_.emplace_back(text);
    return &results_.emplace_back(name, kept.data(), kept.size(), nullptr);
  }

  const std::vector<std::string>& dirs_;
  std::vector<std::string>* included_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
  bool too_deep_ = false;
};

std::string preamble(const std::vector<std::string>& defines) {
  std::string text = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const std::string& define : defines) {
    const std::size_t equals = define.find('=');
    const std::string value = equals == std::string::npos ? "1" : define.substr(equals + 1);
    text += "#define " + define.substr(0, equals) + " " + value + "\n";
  }
  return text;
}

/// Later errors mostly follow from the first.
Error first_error(std::string_view log) {
  constexpr std::string_view kPrefix = "ERROR: ";
  if (const std::size_t at = log.find(kPrefix); at != std::string_view::npos) {
    log.remove_prefix(at + kPrefix.size());
  }
  log = log.substr(0, log.find('\n'));
  return {ErrorKind::InvalidInput, std::string(log.substr(0, log.find_last_not_of(' ') + 1))};
}

Result<std::vector<std::uint32_t>> generate(const glslang::TIntermediate& tree,
                                            DebugInfo debug_info) {
  glslang::SpvOptions options;
  options.disableOptimizer = true;
  options.generateDebugInfo = debug_info != DebugInfo::Names;
  options.emitNonSemanticShaderDebugInfo = debug_info == DebugInfo::Full;
  options.emitNonSemanticShaderDebugSource = debug_info == DebugInfo::Full;
  std::vector<std::uint32_t> words;
  spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(tree, words, &logger, &options);
  // This is how glslang says that it has left something out.
  if (const std::string log = logger.getAllMessages(); !log.empty()) return first_error(log);
  return words;
}

}  // namespace

Result<std::vector<std::uint32_t>> compile(std::string_view source, const std::string& path,
                                           const Options& options,
                                           std::vector<std::string>* included) {
  const auto language = look_up(options.stage, kStages, kLanguages);
  if (!language) return Error{ErrorKind::InvalidOption, "unknown stage " + options.stage};
  const auto target = look_up(options.target_env, kTargetEnvs, kTargets);
  if (!target) return Error{ErrorKind::InvalidOption, "unknown target " + options.target_env};
  for (const std::string& define : options.defines) {
    if (define.find_first_of("\r\n") != std::string::npos || define.ends_with('\\')) {
      return Error{ErrorKind::InvalidOption, "a macro definition must be one line"};
    }
  }

  static const bool initialised = glslang::InitializeProcess();
  if (!initialised) return Error{ErrorKind::Internal, "glslang failed to start"};

  if (source.find('\0') != std::string_view::npos) {
    return Error{ErrorKind::InvalidInput, "not UTF-8 text: it holds a zero byte, as UTF-16 does"};
  }
  source = without_byte_order_mark(source);
  const char* const text = source.data();
  const int length = static_cast<int>(source.size());
  const char* const name = path.c_str();
  const std::string macros = preamble(options.defines);

  constexpr int kClientSemanticsVersion = 100;
  glslang::TShader shader(*language);
  shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);
  shader.setPreamble(macros.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, *language, target->client, kClientSemanticsVersion);
  shader.setEnvClient(target->client, target->version);
  shader.setEnvTarget(glslang::EShTargetSpv, target->spirv);
  shader.setDebugInfo(options.debug_info == DebugInfo::Full);

  const auto messages = static_cast<EShMessages>(
      EShMsgSpvRules |
      (target->client == glslang::EShClientVulkan ? EShMsgVulkanRules : EShMsgDefault) |
      (options.debug_info != DebugInfo::Names ? EShMsgDebugInfo : EShMsgDefault));
  constexpr int kDefaultVersion = 100;  // What GLSL gives a source with no #version.
  Includer includer(options.include_dirs, included);
  if (!shader.parse(GetDefaultResources(), kDefaultVersion, false, messages, includer)) {
    return first_error(shader.getInfoLog());
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages)) return first_error(program.getInfoLog());
  return generate(*program.getIntermediate(*language), options.debug_info);
}

}  // namespace sinter::glsl
