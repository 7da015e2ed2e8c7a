// Every pass, by the name that users know it by.
#pragma once

#include <span>
#include <string_view>

#include "ir/module.hpp"
#include "sinter/sinter.hpp"

namespace sinter::pipeline {

struct Pass {
  std::string_view name;
  void (*run)(ir::Module& module, const Options& options);
};

template <void (*kPass)(ir::Module&)>
void without_options(ir::Module& module, const Options& /*options*/) {
  kPass(module);
}

/// In the order in which they first run.
std::span<const Pass> all_passes();
/// Those that only `run_passes` runs.
std::span<const Pass> requested_passes();
/// Null if there is none.
const Pass* find_pass(std::string_view name);

}  // namespace sinter::pipeline
