#include "glsl/plugin.hpp"

#include <exception>

namespace sinter::glsl {
namespace {

Result<std::vector<std::uint32_t>> compile_or_report(std::string_view source,
                                                     const std::string& path,
                                                     const Options& options) {
  try {
    return compile(source, path, options);
  } catch (const std::exception& error) {
    return Error{ErrorKind::Internal, std::string("glslang failed: ") + error.what()};
  }
}

}  // namespace

const Plugin sinter_glsl_plugin = {compile_or_report};

}  // namespace sinter::glsl
