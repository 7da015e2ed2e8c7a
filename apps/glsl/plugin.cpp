#include "glsl/plugin.hpp"

#include <pthread.h>

#include <exception>

namespace sinter::glsl {
namespace {

/// Does nothing if there is no memory for the stack.
template <class Work>
void run_with_stack(std::size_t bytes, Work work) {
  const auto start = [](void* context) -> void* {
    (*static_cast<Work*>(context))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, start, &work) == 0) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

Result<std::vector<std::uint32_t>> compile_guarded(std::string_view source, const std::string& path,
                                                   const Options& options,
                                                   std::vector<std::string>* included) {
  // glslang recurses once for each operator of `a+b+c...`. Only the pages that it touches cost
  // memory.
  const std::size_t stack_bytes = (std::size_t{64} << 20) + 512 * source.size();
  Result<std::vector<std::uint32_t>> result = Error{ErrorKind::Internal, "out of memory"};
  run_with_stack(stack_bytes, [&] {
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
