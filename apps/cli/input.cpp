#include "cli/input.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "cli/glsl_plugin.hpp"
#include "cli/sources.hpp"
#include "cli/words.hpp"
#include "glsl/names.hpp"

namespace sinter::cli {
namespace {

bool starts_as_ir(std::string_view contents) {
  return contents.starts_with("sinter-ir ") || contents.starts_with("\xEF\xBB\xBFsinter-ir ");
}

bool is_source(const std::string& path, std::string_view contents, const InputOptions& options) {
  return !options.stage.empty() || !options.language.empty() || glsl::names_language(path) ||
         !glsl::stage_from_name(path).empty() || contents.find("shader_stage") != contents.npos;
}

/// A source is not compiled yet.
Result<Input> read_input(const std::string& path, const InputOptions& options) {
  auto contents = read_file(path);
  if (!contents) return contents.error();
  if (contents->empty()) return Error{ErrorKind::InvalidInput, "the file is empty"};
  // Some builds give a compiled shader the name of its source, and a pipe has no name.
  if (starts_with_magic(*contents))
    return Input{Format::Spirv, *std::move(contents), options.structurize};
  const std::string extension = glsl::extension_of(path);
  if (extension == "sir" || starts_as_ir(*contents)) {
    return Input{Format::IrText, *std::move(contents)};
  }
  if (extension != "spv" && is_source(path, *contents, options)) {
    return Input{Format::Source, *std::move(contents)};
  }
  const std::string hint = extension == "spv" ? "" : "; if it is GLSL, use --stage";
  return Error{ErrorKind::InvalidInput, "not SPIR-V: the magic number is wrong" + hint};
}

/// Each once, and each under the name of the source, even if it lies in another file.
Error errors_of(const glsl::Output& output, const std::string& name) {
  if (output.stage_from == glsl::Output::StageFrom::Nowhere) {
    return {ErrorKind::InvalidInput, "the name does not give the stage; use --stage"};
  }
  std::string all;
  std::set<std::string> seen;
  for (const auto& [severity, place, text] : output.messages) {
    if (severity != glsl::Message::Severity::Error) continue;
    const Error error = in_file(name, {ErrorKind::InvalidInput, place + ": " + text});
    if (!seen.insert(error.message).second) continue;
    if (!all.empty()) all += kNextError;
    all += error.message;
    // Whatever the missing file declares would be an error at each use.
    if (text.starts_with("'#include'")) break;
  }
  return {ErrorKind::InvalidInput, all};
}

Result<Words> legalized(const Words& words) {
  Result<Module> module = Module::read(std::as_bytes(std::span(words)));
  if (!module) return module.error();
  const Result<void> done = run_passes(*module, std::array<std::string_view, 1>{"legalize-hlsl"});
  return done ? module->write() : done.error();
}

/// Replaces the text of each of `inputs` by its SPIR-V.
void compile_sources(std::span<Loaded* const> inputs, std::span<const glsl::Source> sources,
                     glsl::Options options) {
  const Result<const glsl::Plugin*> plugin = front_end();
  if (!plugin) {
    for (Loaded* loaded : inputs) loaded->input = plugin.error();
    return;
  }
  const auto is_hlsl = [&](const glsl::Source& each) { return glsl::is_hlsl(each.path, options); };
  // HLSL need not name registers, and glslang would give all such resources binding 0.
  options.assign_bindings |= std::ranges::any_of(sources, is_hlsl);
  std::vector<glsl::Output> outputs = (*plugin)->compile(sources, options);
  const auto failure = std::ranges::find_if(outputs, &glsl::Output::failed);

  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i]->included = std::move(outputs[i].included);
    if (failure != outputs.end()) {
      // A stage that is sound has no module either.
      const std::size_t cause = outputs[i].failed ? i : failure - outputs.begin();
      inputs[i]->input = errors_of(outputs[cause], sources[cause].path);
      continue;
    }
    Result<Words> words = std::move(outputs[i].words);
    if (is_hlsl(sources[i])) words = legalized(*words);
    if (words) {
      inputs[i]->input->contents.assign(reinterpret_cast<const char*>(words->data()),
                                        4 * words->size());
    } else {
      inputs[i]->input = words.error();
    }
  }
}

}  // namespace

void declare_input_options(Arguments& arguments, InputOptions& options) {
  arguments.text("--stage", "STAGE", options.stage, "The stage of a source", glsl::kStages);
  arguments.text("--language", "LANGUAGE", options.language,
                 "The language of a source, if its name does not say", glsl::kLanguages);
  arguments.text("--entry", "NAME", options.entry_point,
                 "The entry point of HLSL; by default main");
  arguments.text("--target-env", "ENV", options.target_env,
                 "What a source is compiled for, by default the first of", glsl::kTargetEnvs);
  arguments.repeated("-I", "DIR", options.include_dirs, "Look here for #include files");
  arguments.repeated("-D", "NAME[=VALUE]", options.defines, "Define a macro");
  arguments.flag(
      "-g", [&options] { options.debug_info = glsl::DebugInfo::Lines; },
      "Keep a source's text and line numbers in the module");
  arguments.flag(
      "--auto-map",
      [&options] {
        options.assign_locations = options.assign_bindings = options.opengl_style = true;
      },
      "Take GLSL as OpenGL does: assign the Locations and bindings that it lacks");
  arguments.flag("--structurize", options.structurize,
                 "Accept SPIR-V that lacks merge instructions");
}

bool output_gains_extension(const std::string& path, const InputOptions& options) {
  const std::filesystem::path name = path;
  if (glsl::extension_of(name) == "spv") return false;
  // Compilers give SPIR-V such names as a.vs, but a.vert is taken for a source whatever it holds.
  const std::string extension = name.extension().string().erase(0, 1);
  return extension == "sir" || extension == "glsl" || !options.stage.empty() ||
         std::ranges::count(glsl::kStages, extension) != 0 || holds_text(path);
}

Result<Module> Input::to_module() const {
  return format == Format::IrText ? Module::parse(contents)
                                  : Module::read(bytes(), {.structurize = structurize});
}

std::vector<Loaded> load_stages(std::span<const std::string> paths, const InputOptions& options) {
  std::vector<Loaded> all(paths.size());
  std::vector<Loaded*> waiting;
  std::vector<glsl::Source> sources;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    all[i].input = read_input(paths[i], options);
    if (!all[i].input || all[i].input->format != Format::Source) continue;
    const glsl::Source source = {all[i].input->contents, input_name(paths[i])};
    Loaded* const loaded = &all[i];
    if (loads_together(options) && !glsl::is_hlsl(source.path, options)) {
      waiting.push_back(loaded);
      sources.push_back(source);
    } else {
      compile_sources({&loaded, 1}, {&source, 1}, options);
    }
  }
  if (!sources.empty()) compile_sources(waiting, sources, options);
  return all;
}

Result<Input> load_input(const std::string& path, const InputOptions& options) {
  return std::move(load_stages({&path, 1}, options).front().input);
}

Result<Words> spirv_of(const Result<Input>& input) {
  if (!input) return input.error();
  if (input->format == Format::IrText || (input->structurize && !Module::read(input->bytes()))) {
    auto module = input->to_module();
    return module ? module->write() : module.error();
  }
  if (input->contents.size() % 4 != 0) {
    return Error{ErrorKind::InvalidInput, "truncated: the size is not a multiple of 4"};
  }
  return to_words(input->bytes());
}

Result<Words> load_spirv(const std::string& path, const InputOptions& options) {
  Result<Words> words = spirv_of(load_input(path, options));
  if (words) return words;
  const auto& [kind, message] = words.error();
  return Error{kind, message.substr(0, message.find(kNextError))};
}

}  // namespace sinter::cli
