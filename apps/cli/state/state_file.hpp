// --state FILE
#pragma once

#include <optional>
#include <string>

#include "cli/command.hpp"
#include "sinter/state.hpp"

namespace sinter::cli {

class StateOption {
 public:
  /// The file is read as the arguments are parsed.
  void declare(Arguments& arguments);
  const std::optional<PipelineState>& get() const { return state_; }
  /// Empty without the option.
  const std::string& path() const { return path_; }

  /// Does nothing without the option. An error in the state names its file.
  Result<void> apply(std::span<Module> stages, const Options& options) const;
  /// Optimises, and then applies the state.
  Result<void> optimize_and_apply(Module& module, const Options& options) const;
  /// Applies the state to stages that are about to be linked. It first specialises them, and takes
  /// that out of `options`.
  Result<void> apply_before_link(std::span<Module> stages, Options& options) const;

 private:
  std::string path_;
  std::optional<PipelineState> state_;
};

Result<PipelineState> parse_state(std::string_view json);

}  // namespace sinter::cli
