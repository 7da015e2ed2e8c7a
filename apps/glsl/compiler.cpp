#include "glsl/compiler.hpp"

#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#if GLSLANG_VERSION_MAJOR < 14
#include <glslang/MachineIndependent/iomapper.h>
#endif

#include <algorithm>
#include <memory>

#include "common/split.hpp"
#include "glsl/includer.hpp"
#include "glsl/names.hpp"
#include "glsl/settings.hpp"
#include "glsl/texts.hpp"

namespace sinter::glsl {
namespace {

/// One source on its way through glslang, which must know the stage before it reads a word.
class Unit {
 public:
  Unit(const Source& source, const Options& options, const Settings& settings, Output& output)
      : path_(source.path),
        options_(options),
        settings_(settings),
        output_(output),
        is_hlsl_(is_hlsl(source.path, options)),
        includer_(options.include_dirs) {
    if (Result<std::string> text = source_text(source.text)) {
      text_ = *std::move(text);
    } else {
      output.fail(path_, text.error().message);
    }
#ifndef ENABLE_HLSL
    if (is_hlsl_) output.fail(path_, "the glslang that Sinter was built with has no HLSL");
#endif
  }

  /// A pragma overrides the name, but only the preprocessor can find one. So where none is in
  /// sight, the name is tried first.
  void parse() {
    if (output_.failed) return;
    if (!options_.stage.empty()) return parse_as(options_.stage);
    const std::string_view named = stage_from_name(path_);
    output_.stage_from = Output::StageFrom::Name;
    if (!named.empty() && !mentions_pragma()) {
      parse_as(named);
      if (!mentions_pragma()) return;
      output_ = {.stage_from = Output::StageFrom::Name};
    }
    const std::string_view stage = find_stage();
    if (!stage.empty()) return parse_as(stage);
    // An error of the preprocessor may have hidden the pragma.
    if (!output_.failed) read_log(shader_->getInfoLog(), path_, output_);
    if (!output_.failed) output_.stage_from = Output::StageFrom::Nowhere;
    output_.failed = true;
  }

  void preprocess() {
    if (output_.failed) return;
    std::string_view stage = options_.stage;
    if (stage.empty()) stage = find_stage();
    if (output_.failed) return;
    output_.text = preprocess_as(stage);
    read_log(shader_->getInfoLog(), path_, output_);
  }

  glslang::TShader& shader() { return *shader_; }
  EShMessages rules() const { return rules_for(options_, settings_, is_hlsl_); }

 private:
  bool mentions_pragma() const {
    const auto in = [](std::string_view text) { return text.find("shader_stage") != text.npos; };
    return in(text_) ||
           std::ranges::any_of(includer_.files(), [&](auto& file) { return in(file.second); });
  }

  /// "" if nothing gives one, or the pragma is bad. The preprocessor's errors are passed over,
  /// since some extensions are an error in the wrong stage.
  std::string_view find_stage() {
    const std::string_view named = stage_from_name(path_);
    const std::string_view declared = declared_stage(preprocess_as(named), path_, output_);
    output_.stage_from = declared.empty() ? Output::StageFrom::Name : Output::StageFrom::Pragma;
    if (output_.failed) return {};
    return declared.empty() ? named : declared;
  }

  /// Calls `step`, with a new shader and the arguments that parsing and preprocessing share.
  void run(std::string_view stage, const auto& step) {
    shader_ = std::make_unique<glslang::TShader>(language_of(stage));
    start_ = text_.c_str();
    length_ = static_cast<int>(text_.size());
    name_ = path_.c_str();
    shader_->setStringsWithLengthsAndNames(&start_, &length_, &name_, 1);
    configure(*shader_, options_, settings_, is_hlsl_);

    // In the order of `Version::Profile`.
    constexpr std::array kProfiles = {ENoProfile, ECoreProfile, ECompatibilityProfile, EEsProfile};
    // Both are too old for SPIR-V. With 110 in a newer stage, glslang prints its built-ins on
    // stdout.
    const Version if_unstated = {stage == "vert" || stage == "frag" ? 110 : 100,
                                 Version::Profile::None};
    const bool is_forced = options_.version && !is_hlsl_;
    const Version version = is_forced ? *options_.version : if_unstated;
    step(&settings_.limits, version.number, kProfiles[static_cast<int>(version.profile)], is_forced,
         /*forwardCompatible=*/false, rules());

    output_.included.clear();
    for (const auto& [path, contents] : includer_.files()) output_.included.push_back(path);
  }

  void parse_as(std::string_view stage) {
    bool is_parsed = false;
    run(stage, [&](auto... common) { is_parsed = shader_->parse(common..., includer_); });
    read_log(shader_->getInfoLog(), path_, output_);
    if (!is_parsed && !output_.failed) output_.fail(path_, "glslang gave up, and did not say why");
  }

  std::string preprocess_as(std::string_view stage) {
    std::string text;
    run(stage.empty() ? kStages.front() : stage,
        [&](auto... common) { shader_->preprocess(common..., &text, includer_); });
    return place_preamble(text, path_);
  }

  const std::string& path_;
  const Options& options_;
  const Settings& settings_;
  Output& output_;
  bool is_hlsl_;
  std::string text_;
  Includer includer_;
  // The shader keeps the addresses of these three.
  const char* start_ = nullptr;
  int length_ = 0;
  const char* name_ = nullptr;
  std::unique_ptr<glslang::TShader> shader_;
};

Result<Settings> start_glslang(const Options& options) {
  static const bool initialised = glslang::InitializeProcess();
  if (!initialised) return Error{ErrorKind::Internal, "glslang failed to start"};
  return settings_for(options);
}

/// Assigns Locations and bindings so that one name has one number in every stage.
bool map_by_name([[maybe_unused]] glslang::TProgram& program,
                 [[maybe_unused]] EShLanguage any_stage) {
#if GLSLANG_VERSION_MAJOR < 14
  glslang::TDefaultGlslIoResolver resolver(*program.getIntermediate(any_stage));
  glslang::TGlslIoMapper mapper;
  return program.mapIO(&resolver, &mapper);
#elif GLSLANG_VERSION_MAJOR == 14
  // This release installs neither way to do it.
  return false;
#else
  const std::unique_ptr<glslang::TIoMapResolver> resolver(program.getGlslIoResolver(any_stage));
  const std::unique_ptr<glslang::TIoMapper> mapper(glslang::GetGlslIoMapper());
  return program.mapIO(resolver.get(), mapper.get());
#endif
}

/// The messages go to `output`, which is the first unit's.
void link(glslang::TProgram& program, std::span<const std::unique_ptr<Unit>> units,
          const std::string& path, Output& output) {
  for (const auto& unit : units) {
    if (!program.getShaders(unit->shader().getStage()).empty()) {
      return output.fail(path, "two of the pipeline's sources are for one stage");
    }
    program.addShader(&unit->shader());
  }
  Unit& first = *units.front();
  const bool is_linked =
      program.link(first.rules()) &&
      (units.size() == 1 ? program.mapIO() : map_by_name(program, first.shader().getStage()));
  read_log(program.getInfoLog(), path, output);
  if (!is_linked && !output.failed) output.fail(path, "glslang cannot assign the bindings");
}

void generate(const glslang::TIntermediate& tree, DebugInfo debug_info, const std::string& path,
              Output& output) {
  glslang::SpvOptions options;
  options.disableOptimizer = true;
  options.generateDebugInfo = debug_info != DebugInfo::Names;
  options.emitNonSemanticShaderDebugInfo = debug_info == DebugInfo::Full;
  options.emitNonSemanticShaderDebugSource = debug_info == DebugInfo::Full;
  spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(tree, output.words, &logger, &options);
  // This is how glslang says that it has left something out.
  for (const std::string& line : split_words(logger.getAllMessages(), "\n"))
    output.fail(path, line);
}

}  // namespace

std::vector<Output> compile(std::span<const Source> sources, const Options& options) {
  std::vector<Output> outputs(sources.size());
  if (sources.empty()) return outputs;
  const auto any_failed = [&] { return std::ranges::any_of(outputs, &Output::failed); };
  const Result<Settings> settings = start_glslang(options);
  if (!settings) {
    outputs.front().fail(sources.front().path, settings.error().message);
    return outputs;
  }
  std::vector<std::unique_ptr<Unit>> units;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    units.push_back(std::make_unique<Unit>(sources[i], options, *settings, outputs[i]));
    units.back()->parse();
  }
  if (any_failed()) return outputs;

  glslang::TProgram program;
  link(program, units, sources.front().path, outputs.front());
  if (any_failed()) return outputs;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    generate(*program.getIntermediate(units[i]->shader().getStage()), options.debug_info,
             sources[i].path, outputs[i]);
  }
  return outputs;
}

Output preprocess(const Source& source, const Options& options) {
  Output output;
  if (const Result<Settings> settings = start_glslang(options)) {
    Unit(source, options, *settings, output).preprocess();
  } else {
    output.fail(source.path, settings.error().message);
  }
  return output;
}

}  // namespace sinter::glsl
