// Every pass, by the name that users know it by.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "ir/module.hpp"
#include "sinter/sinter.hpp"

namespace sinter::pipeline {

struct Pass {
  std::string_view name;
  void (*run)(ir::Module& module, const Options& options);
};

/// A pass is a function of a module and of arguments of its own. Each of `kArguments` is a member
/// of `Options`, or a function of them, that gives one.
template <auto kFunction, auto... kArguments>
constexpr Pass pass(std::string_view name) {
  return {name, [](ir::Module& module, [[maybe_unused]] const Options& options) {
            kFunction(module, std::invoke(kArguments, options)...);
          }};
}

/// In the order in which they first run.
std::span<const Pass> all_passes();
/// Those that only `run_passes` runs.
std::span<const Pass> requested_passes();
/// Null if there is none.
const Pass* find_pass(std::string_view name);

}  // namespace sinter::pipeline
