#include "cli/glsl_plugin.hpp"

#include "cli/plugins.hpp"

namespace sinter::cli {
namespace {

Result<const glsl::Plugin*> open_plugin() {
  if (std::string_view(SINTER_GLSL_PLUGIN).empty()) {
    return Error{ErrorKind::InvalidInput,
                 "this build of Sinter has no glslang, so compile the source to SPIR-V first"};
  }
  const Result<void*> plugin = load_plugin(SINTER_GLSL_PLUGIN, "sinter_glsl_plugin");
  if (plugin) return static_cast<const glsl::Plugin*>(*plugin);
  return Error{ErrorKind::Internal, "cannot load the GLSL front end: " + plugin.error().message};
}

}  // namespace

Result<const glsl::Plugin*> front_end() {
  static const Result<const glsl::Plugin*> plugin = open_plugin();
  return plugin;
}

}  // namespace sinter::cli
