#include "cli/stats/baking.hpp"

#include <utility>

#include "cli/uniforms.hpp"
#include "sinter/pipeline.hpp"

namespace sinter::cli {
namespace {

Result<std::vector<Module>> modules_of(Binaries stages) {
  std::vector<Module> modules;
  for (const device::Binary& stage : stages) {
    Result<Module> module = Module::read(std::as_bytes(std::span(stage.spirv)));
    if (!module) return module.error();
    modules.push_back(*std::move(module));
  }
  return modules;
}

}  // namespace

Result<void> check_uniforms(std::span<const Binaries> pipelines, Options options) {
  const std::vector<UniformValue> all = options.uniforms;
  std::vector<Module> last;
  for (const Binaries stages : pipelines) {
    auto modules = modules_of(stages);
    if (!modules) continue;
    last = *std::move(modules);
    if (const auto located = locate_uniforms(last, all, true); !located) return located.error();
    std::erase_if(options.uniforms,
                  [&](const UniformValue& value) { return !is_missing(last, value); });
  }
  return locate_or_suggest(last, options);
}

Result<std::vector<device::Binary>> with_uniforms_baked(Binaries stages, Options options) {
  auto modules = modules_of(stages);
  if (!modules) return modules.error();
  options.ignore_missing = true;
  if (const auto done = compile(*modules, {.optimizer = std::move(options)}); !done)
    return done.error();
  std::vector<device::Binary> baked;
  for (Module& module : *modules) {
    const auto words = module.write();
    auto binary = words ? device::binary_of(*words) : words.error();
    if (!binary) return binary.error();
    baked.push_back(*std::move(binary));
  }
  return baked;
}

}  // namespace sinter::cli
