#include "pipeline/guard.hpp"
#include "pipeline/module_impl.hpp"
#include "pipeline/passes.hpp"
#include "pipeline/schedule.hpp"
#include "sinter/passes.hpp"

namespace sinter {

Result<void> run_passes(Module& module, std::span<const std::string_view> names,
                        const Options& options) {
  return pipeline::guarded([&] {
    for (const std::string_view name : names) {
      if (pipeline::find_pass(name) == nullptr) {
        fail(ErrorKind::InvalidOption, "no pass is named ", printable(name));
      }
    }
    Module::Impl& impl = module.impl();
    if (options.exact) impl.ir.features |= ir::Feature::ExactFloats;
    pipeline::run_passes(impl.ir, module, options, names);
  });
}

}  // namespace sinter
