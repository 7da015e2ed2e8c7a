#include "glslc/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "cli/depfile.hpp"
#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "cli/sources.hpp"
#include "glsl/names.hpp"
#include "glslc/reporter.hpp"

namespace sinter::glslc {
namespace {

using Words = std::vector<std::uint32_t>;

bool is_assembly(const File& file) { return glsl::extension_of(file.path) == "spvasm"; }

/// As in glslc, -O also drops what is unused and, without -g, the names; and HLSL is legalised at
/// any level.
Result<Words> optimized(const Words& words, bool is_hlsl, const Request& request) {
  Result<Module> module = Module::read(std::as_bytes(std::span(words)));
  if (!module) return module.error();
  Result<void> done;
  if (is_hlsl) done = run_passes(*module, std::to_array<std::string_view>({"legalize-hlsl"}));
  const bool optimizes = request.level != Level::None;
  const bool prunes_all = optimizes && !request.preserve_bindings;
  if (done && optimizes) {
    done = module->optimize({.level = request.level,
                             .strip_debug = request.source.debug_info == glsl::DebugInfo::Names,
                             .prune_unused = prunes_all});
  }
  if (done && !prunes_all) {
    // Bindings go first, since the length of one may be a specialisation constant.
    constexpr std::array<std::string_view, 3> kPrunings = {"prune-bindings", "prune-inputs",
                                                           "prune-constants"};
    done = run_passes(*module, std::span(kPrunings).subspan(request.preserve_bindings ? 1 : 0));
  }
  return done ? module->write() : done.error();
}

std::string in_form(const Words& words, Form form) {
  if (form == Form::Binary) return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
  constexpr std::size_t kWordsPerLine = 4;
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i != 0) text += i % kWordsPerLine == 0 ? ",\n" : ",";
    fmt::format_to(std::back_inserter(text), "0x{:08x}", words[i]);
  }
  return form == Form::Initializer ? "{" + text + "}\n" : text + "\n";
}

/// The name that -c or -S gives, in the current folder. glslc keeps the extensions of the six
/// oldest stages and replaces any other. One that only Sinter knows for a stage is kept if it gave
/// the stage, so that a.vs and a.fs stay apart.
std::string name_for(const File& file, const glsl::Output& output, Product product) {
  constexpr std::size_t kOldStages = 6;
  std::filesystem::path name = std::filesystem::path(file.path).filename();
  const std::size_t index =
      std::ranges::find(glsl::kStages, name.extension().string().erase(0, 1)) -
      glsl::kStages.begin();
  const bool is_own = index == glsl::kStages.size() &&
                      output.stage_from == glsl::Output::StageFrom::Name &&
                      !glsl::stage_named(glsl::extension_of(name)).empty();
  if (index >= kOldStages && !is_own) name.replace_extension();
  return name.string() + (product == Product::Assembly ? ".spvasm" : ".spv");
}

class Builder {
 public:
  Builder(const Request& request, const glsl::Plugin& front_end)
      : request_(request), front_end_(front_end), reporter_(request) {
    for (const File& file : request.files) sources_.add(file.path);
  }

  bool build(const File& file) {
    // Assembly is past these steps already.
    if (is_assembly(file) && request_.product > Product::Module) return true;
    const Result<std::string> text = cli::read_file(file.path);
    if (!text) {
      return fail(fmt::format("cannot open input file: '{}': {}", file.path, text.error().message));
    }
    const glsl::Output output = translate(file, {*text, cli::input_name(file.path)});
    if (output.stage_from == glsl::Output::StageFrom::Nowhere) {
      return fail(
          fmt::format("'{}': its stage is unknown; put -fshader-stage before it", file.path));
    }
    bool is_sound = !output.failed;
    for (const glsl::Message& message : output.messages) is_sound &= reporter_.report(message);
    if (!is_sound) return false;
    const Result<void> saved = save(file, output);
    return saved || fail(saved.error().message);
  }

  void summarise() const { reporter_.summarise(); }

 private:
  /// A file that is about to be written.
  struct Pending {
    std::string path;
    std::string contents;
    /// How an earlier one of its kind begins.
    std::string start;
  };

  static bool fail(std::string_view cause) {
    print_message("error", cause);
    return false;
  }

  glsl::Output translate(const File& file, const glsl::Source& source) const {
    glsl::Options options = request_.source;
    options.stage = file.stage;
    options.language = file.language;
    options.entry_point = file.entry_point;
    if (is_assembly(file)) return front_end_.assemble(source, options);
    if (request_.product >= Product::Preprocessed) return front_end_.preprocess(source, options);

    glsl::Output output = std::move(front_end_.compile({&source, 1}, options).front());
    const bool is_hlsl = glsl::is_hlsl(file.path, options);
    if (output.failed || (request_.level == Level::None && !is_hlsl)) return output;
    Result<Words> words = optimized(output.words, is_hlsl, request_);
    if (words) {
      output.words = *std::move(words);
    } else if (words.error().kind != ErrorKind::Unsupported || is_hlsl) {
      output.fail(source.path, words.error().message);
    } else if (request_.warns_if_unoptimized) {
      output.messages.push_back({glsl::Message::Severity::Warning, source.path,
                                 words.error().message + "; not optimised"});
    }
    return output;
  }

  /// `target` is the name of the module that the rule is for.
  Result<std::string> rule_for(const File& file, const glsl::Output& output,
                               const std::string& target) const {
    Result<std::string> rule = request_.rule_target
                                   ? *request_.rule_target
                                   : cli::spell_for_depfile(target, cli::Side::Target);
    if (!rule) return rule;
    *rule += ":";
    std::vector<std::string> paths = output.included;
    if (file.path != cli::kStandardStream) paths.insert(paths.begin(), file.path);
    for (const std::string& path : paths) {
      const Result<std::string> name = cli::spell_for_depfile(path, cli::Side::Prerequisite);
      if (!name) return name;
      *rule += " " + *name;
    }
    return *rule + "\n";
  }

  Result<std::vector<Pending>> files_for(const File& file, const glsl::Output& output) const {
    const Product product = request_.product;
    const std::string name = name_for(file, output, product);
    const std::string path = request_.output.value_or(product == Product::Program    ? "a.spv"
                                                      : product <= Product::Assembly ? name
                                                                                     : "-");
    std::vector<Pending> files;
    if (product <= Product::Assembly) {
      const Result<std::string> contents =
          product == Product::Assembly
              ? front_end_.disassemble(output.words)
              : in_form(output.words, request_.form.value_or(Form::Binary));
      if (!contents) return cli::in_file(file.path, contents.error());
      // The magic number, or the first line of assembly.
      files.push_back({path, *contents, contents->substr(0, 8)});
    } else if (product == Product::Preprocessed) {
      // Nothing tells this from a source, so it spares only the files that were read.
      files.push_back({path, output.text, ""});
    }
    if (product != Product::Rule && !request_.wants_depfile) return files;

    const Result<std::string> rule =
        rule_for(file, output, product <= Product::Assembly ? path : name);
    if (!rule) return rule.error();
    const std::string mark(cli::kGeneratedMark);
    if (product == Product::Rule && path != request_.depfile) files.push_back({path, *rule, mark});
    if (request_.wants_depfile || request_.depfile) {
      files.push_back(
          {request_.depfile.value_or(request_.output.value_or(name) + ".d"), *rule, mark});
    }
    return files;
  }

  /// Nothing is written unless all of it may be.
  Result<void> save(const File& file, const glsl::Output& output) {
    const Result<std::vector<Pending>> files = files_for(file, output);
    if (!files) return files.error();
    for (const std::string& path : output.included) sources_.add(path);
    for (const auto& [path, contents, start] : *files) {
      if (path == cli::kStandardStream) continue;
      if (auto safe = sources_.check_spared("the output", path, start); !safe) return safe;
      if (auto writable = cli::check_writable(path); !writable) return writable;
      if (const auto [earlier, is_new] = makers_.emplace(path, file.path); !is_new) {
        return cli::bad_option(
            fmt::format("'{}' is already an output of '{}'", path, earlier->second));
      }
    }
    for (const Pending& each : *files) {
      if (auto written = cli::write_file(each.path, each.contents); !written) return written;
    }
    return {};
  }

  const Request& request_;
  const glsl::Plugin& front_end_;
  Reporter reporter_;
  cli::Sources sources_;
  /// The input that each output was made from.
  std::map<std::string, std::string> makers_;
};

}  // namespace

bool build_all(const Request& request, const glsl::Plugin& front_end) {
  for (const std::string& warning : request.warnings) {
    if (!request.hides_warnings) print_message("warning", warning);
  }
  Builder builder(request, front_end);
  bool succeeded = true;
  for (const File& file : request.files) succeeded &= builder.build(file);
  builder.summarise();
  return succeeded;
}

}  // namespace sinter::glslc
