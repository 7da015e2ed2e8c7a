#include "cli/glsl_plugin.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "glsl/plugin.hpp"

namespace sinter::cli {
namespace {

namespace fs = std::filesystem;

Result<const glsl::Plugin*> open_plugin() {
  std::error_code ignored;
  const fs::path program_dir = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  fs::path path = program_dir / SINTER_GLSL_PLUGIN;  // In a build folder.
  if (!fs::exists(path, ignored)) path = program_dir / SINTER_PLUGIN_DIR / SINTER_GLSL_PLUGIN;

  void* const library = path.is_absolute() ? dlopen(path.c_str(), RTLD_LAZY) : nullptr;
  const void* const plugin = library ? dlsym(library, "sinter_glsl_plugin") : nullptr;
  if (plugin) return static_cast<const glsl::Plugin*>(plugin);
  const char* const cause = dlerror();
  return Error{ErrorKind::Internal, std::string("cannot load the GLSL front end: ") +
                                        (cause ? cause : "the program's folder is unknown")};
}

}  // namespace

Result<std::vector<std::uint32_t>> compile_glsl(std::string_view source, const std::string& path,
                                                const glsl::Options& options,
                                                std::vector<std::string>* included) {
  static const Result<const glsl::Plugin*> plugin = open_plugin();
  if (!plugin) return plugin.error();
  return (*plugin)->compile(source, path, options, included);
}

}  // namespace sinter::cli
