#include "sinter/entry_point.hpp"

#include "opt/select_entry_point.hpp"
#include "pipeline/guard.hpp"
#include "pipeline/module_impl.hpp"

namespace sinter {

Result<void> select_entry_point(Module& module, std::string_view name,
                                std::uint32_t execution_model) {
  return pipeline::guarded(
      [&] { opt::select_entry_point(module.impl().ir, name, execution_model); });
}

}  // namespace sinter
