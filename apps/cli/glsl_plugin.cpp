#include "cli/glsl_plugin.hpp"

#include <filesystem>

#include "platform/system.hpp"

namespace sinter::cli {
namespace {

namespace fs = std::filesystem;

Result<const glsl::Plugin*> open_plugin() {
  if (std::string_view(SINTER_GLSL_PLUGIN).empty()) {
    return Error{ErrorKind::InvalidInput,
                 "this build of Sinter has no glslang, so compile the source to SPIR-V first"};
  }
  std::error_code ignored;
  const fs::path program_dir = platform::program_path().parent_path();
  fs::path path = program_dir / SINTER_GLSL_PLUGIN;  // In a build folder.
  if (!fs::exists(path, ignored)) path = program_dir / SINTER_PLUGIN_DIR / SINTER_GLSL_PLUGIN;

  const Result<void*> plugin = path.is_absolute()
                                   ? platform::load_symbol(path, "sinter_glsl_plugin")
                                   : Error{ErrorKind::Internal, "the program's folder is unknown"};
  if (plugin) return static_cast<const glsl::Plugin*>(*plugin);
  return Error{ErrorKind::Internal, "cannot load the GLSL front end: " + plugin.error().message};
}

}  // namespace

Result<const glsl::Plugin*> front_end() {
  static const Result<const glsl::Plugin*> plugin = open_plugin();
  return plugin;
}

}  // namespace sinter::cli
