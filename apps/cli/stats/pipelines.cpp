#include "cli/stats/pipelines.hpp"

#include <algorithm>
#include <filesystem>

#include "glsl/names.hpp"

namespace sinter::cli {
namespace {

namespace fs = std::filesystem;

bool names_stage(const fs::path& path) {
  return !glsl::stage_named(glsl::extension_of(path)).empty();
}

/// a.frag for a.frag.spv and a.frag.glsl.
fs::path without_format(fs::path path) {
  const fs::path format = path.extension();
  if (format == ".spv" || glsl::names_language(path) || format == ".sir") path.replace_extension();
  return path;
}

bool is_shader(const fs::path& path) {
  return path.extension() == ".spv" || names_stage(without_format(path));
}

}  // namespace

Result<PipelineFiles> find_pipelines(const std::string& path) {
  std::map<fs::path, fs::path> stages;
  std::error_code error;
  if (!fs::is_directory(path, error)) {
    stages[without_format(fs::path(path).filename())] = path;
  } else {
    for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error)) {
      std::error_code dangling;
      if (!entry->is_regular_file(dangling) || !is_shader(*entry)) continue;
      fs::path& file = stages[without_format(entry->path().lexically_relative(path))];
      const auto rank = [](const fs::path& p) { return std::pair(p.extension() == ".spv", p); };
      file = std::ranges::max(file, entry->path(), {}, rank);
    }
    if (error) return Error{ErrorKind::InvalidInput, error.message()};
    if (stages.empty()) return Error{ErrorKind::InvalidInput, "there is no shader in this folder"};
  }
  PipelineFiles files;
  for (const auto& [stage, file] : stages) {
    const bool preamble = stage.extension() == ".preamble";
    const fs::path name =
        preamble || names_stage(stage) ? stage.parent_path() / stage.stem() : stage;
    (preamble ? files.preambles : files.pipelines)[name.generic_string()].push_back(file.string());
  }
  return files;
}

}  // namespace sinter::cli
