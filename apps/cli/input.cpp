#include "cli/input.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/files.hpp"
#include "cli/glsl_plugin.hpp"
#include "cli/words.hpp"

namespace sinter::cli {
namespace {

namespace fs = std::filesystem;

bool starts_as_ir(std::string_view contents) {
  return contents.starts_with("sinter-ir ") || contents.starts_with("\xEF\xBB\xBFsinter-ir ");
}

/// "frag" for a.frag and for a.frag.glsl, and "" if the name gives no stage.
std::string stage_from_name(fs::path path) {
  if (path.extension() == ".glsl") path = path.stem();
  const std::string stage = path.has_extension() ? path.extension().string().substr(1) : "";
  return std::count(glsl::kStages.begin(), glsl::kStages.end(), stage) != 0 ? stage : "";
}

Result<Input> from_glsl(std::string_view source, const std::string& path, glsl::Options options,
                        std::vector<std::string>* included) {
  if (options.stage.empty()) options.stage = stage_from_name(path);
  if (options.stage.empty()) {
    return Error{ErrorKind::InvalidInput, "the name does not give the stage; use --stage"};
  }
  const auto words = compile_glsl(source, input_name(path), options, included);
  if (!words) return words.error();
  return Input{Format::Glsl, {reinterpret_cast<const char*>(words->data()), 4 * words->size()}};
}

}  // namespace

void declare_input_options(Arguments& arguments, glsl::Options& options) {
  arguments.text("--stage", "STAGE", options.stage, "The stage of GLSL input", glsl::kStages);
  arguments.text("--target-env", "ENV", options.target_env,
                 "What GLSL is compiled for, by default the first of", glsl::kTargetEnvs);
  arguments.repeated("-I", "DIR", options.include_dirs, "Look here for GLSL's #include files");
  arguments.repeated("-D", "NAME[=VALUE]", options.defines, "Define a GLSL macro");
}

Format format_of(const std::string& path, const glsl::Options& options) {
  const fs::path extension = fs::path(path).extension();
  if (extension == ".spv") return Format::Spirv;
  if (extension == ".sir") return Format::IrText;
  const bool glsl =
      extension == ".glsl" || !options.stage.empty() || !stage_from_name(path).empty();
  return glsl ? Format::Glsl : Format::Spirv;
}

Result<Module> Input::to_module() const {
  return format == Format::IrText ? Module::parse(contents) : Module::read(bytes());
}

Result<Input> load_input(const std::string& path, const glsl::Options& options,
                         std::vector<std::string>* included) {
  auto contents = read_file(path);
  if (!contents) return contents.error();
  if (contents->empty()) return Error{ErrorKind::InvalidInput, "the file is empty"};
  // Some builds give a compiled shader the name of its source, and a pipe has no name.
  if (starts_with_magic(*contents)) return Input{Format::Spirv, *std::move(contents)};
  const Format format = starts_as_ir(*contents) ? Format::IrText : format_of(path, options);
  if (format == Format::Glsl) return from_glsl(*contents, path, options, included);
  if (format == Format::IrText) return Input{format, *std::move(contents)};
  const std::string hint = path.ends_with(".spv") ? "" : "; if it is GLSL, use --stage";
  return Error{ErrorKind::InvalidInput, "not SPIR-V: the magic number is wrong" + hint};
}

Result<std::vector<std::uint32_t>> load_spirv(const std::string& path,
                                              const glsl::Options& options) {
  const auto input = load_input(path, options);
  if (!input) return input.error();
  if (input->format == Format::IrText) {
    auto module = input->to_module();
    return module ? module->write() : module.error();
  }
  if (input->contents.size() % 4 != 0) {
    return Error{ErrorKind::InvalidInput, "truncated: the size is not a multiple of 4"};
  }
  return to_words(input->bytes());
}

}  // namespace sinter::cli
