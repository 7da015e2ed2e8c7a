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
  void (*run)(ir::Module& module, const Options& options) = nullptr;
  /// In place of `run`, for a pass that is asked for as NAME=TEXT. It parses the text itself.
  void (*run_with)(ir::Module& module, std::string_view text) = nullptr;
};

/// A pass is a function of a module and of arguments of its own. Each of `kArguments` is a member
/// of `Options`, or a function of them, that gives one.
template <auto kFunction, auto... kArguments>
constexpr Pass pass(std::string_view name) {
  return {name, [](ir::Module& module, [[maybe_unused]] const Options& options) {
            kFunction(module, std::invoke(kArguments, options)...);
          }};
}

constexpr Pass pass_with_text(std::string_view name, decltype(Pass::run_with) function) {
  return {name, nullptr, function};
}

/// A pass as a user asks for it: NAME, or NAME=TEXT.
class PassCall {
 public:
  /// Fails if there is no such pass, or if the text is missing or not wanted.
  explicit PassCall(std::string_view request);

  std::string_view name() const { return pass_->name; }
  void operator()(ir::Module& module, const Options& options) const {
    pass_->run != nullptr ? pass_->run(module, options) : pass_->run_with(module, text_);
  }

 private:
  const Pass* pass_;
  std::string_view text_;
};

/// In the order in which they first run.
std::span<const Pass> all_passes();
/// Those that only `run_passes` runs.
std::span<const Pass> requested_passes();
/// Null if there is none.
const Pass* find_pass(std::string_view name);

}  // namespace sinter::pipeline
