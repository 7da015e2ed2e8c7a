#include "glsl/plugin.hpp"

#include <exception>

#include "platform/system.hpp"

namespace sinter::glsl {
namespace {

Result<std::vector<std::uint32_t>> compile_guarded(std::string_view source, const std::string& path,
                                                   const Options& options,
                                                   std::vector<std::string>* included) {
  // glslang recurses once for each operator of `a+b+c...`. Only the pages that it touches cost
  // memory.
  const std::size_t stack_bytes = (std::size_t{64} << 20) + 512 * source.size();
  Result<std::vector<std::uint32_t>> result = Error{ErrorKind::Internal, "out of memory"};
  platform::run_with_stack(stack_bytes, [&] {
    try {
      result = compile(source, path, options, included);
    } catch (const std::exception& error) {
      result = Error{ErrorKind::Internal, std::string("glslang failed: ") + error.what()};
    }
  });
  return result;
}

}  // namespace

const Plugin sinter_glsl_plugin = {compile_guarded};

}  // namespace sinter::glsl
