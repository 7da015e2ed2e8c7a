#include "glsl/plugin.hpp"

#include <exception>

#include "platform/system.hpp"

namespace sinter::glsl {
namespace {

/// Runs `work` on a stack that is deep enough for `sources`. Returns what stopped it, or "".
std::string run_guarded(std::span<const Source> sources, const auto& work) {
  // glslang recurses once for each operator of `a+b+c...`. Only the pages that it touches cost
  // memory.
  std::size_t stack_bytes = std::size_t{64} << 20;
  for (const Source& source : sources) stack_bytes += 512 * source.text.size();
  std::string fault = "out of memory";
  platform::run_with_stack(stack_bytes, [&] {
    try {
      work();
      fault.clear();
    } catch (const std::exception& error) {
      fault = std::string("glslang failed: ") + error.what();
    }
  });
  return fault;
}

std::vector<Output> compile_guarded(std::span<const Source> sources, const Options& options) {
  std::vector<Output> outputs(sources.size());
  const std::string fault = run_guarded(sources, [&] { outputs = compile(sources, options); });
  if (!fault.empty() && !sources.empty()) outputs.front().fail(sources.front().path, fault);
  return outputs;
}

template <auto kStep>
Output step_guarded(const Source& source, const Options& options) {
  Output output;
  const std::string fault = run_guarded({&source, 1}, [&] { output = kStep(source, options); });
  if (!fault.empty()) output.fail(source.path, fault);
  return output;
}

Result<std::string> disassemble_guarded(std::span<const std::uint32_t> words) {
  Result<std::string> text = Error{};
  const std::string fault = run_guarded({}, [&] { text = disassemble(words); });
  if (!fault.empty()) return Error{ErrorKind::Internal, fault};
  return text;
}

}  // namespace

const Plugin sinter_glsl_plugin = {compile_guarded, step_guarded<preprocess>,
                                   step_guarded<assemble>, disassemble_guarded, versions};

}  // namespace sinter::glsl
