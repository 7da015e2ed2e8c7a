// The options of every command that optimises.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/preamble.hpp"
#include "cli/uniforms.hpp"
#include "sinter/pipeline.hpp"

namespace sinter::cli {

/// Declares `--spec`.
void declare_specializations(Arguments& arguments, std::vector<Specialization>& values,
                             const char* help);

class OptimizerOptions {
 public:
  void declare(Arguments& arguments);
  /// Once the arguments are parsed.
  Options get() const;
  const UniformOptions& uniforms() const { return uniforms_; }

 private:
  std::string level_;
  std::string discard_;
  UniformOptions uniforms_;
  Options options_;
};

class StateOption {
 public:
  /// The file is read as the arguments are parsed.
  void declare(Arguments& arguments);
  const std::optional<PipelineState>& get() const { return state_; }
  /// Empty without the option.
  const std::string& path() const { return path_; }
  /// For optimising, and lowering any state.
  PipelineOptions with(Options optimizer) const;

 private:
  std::string path_;
  std::optional<PipelineState> state_;
};

/// What `opt` and `link` both take: the optimiser's options, and how to read and report.
struct SharedOptions {
  void declare(Arguments& arguments);
  /// All but what is for linking.
  PipelineOptions pipeline() const;
  /// Those that the options name and read. Some may be "".
  std::vector<std::string> files() const;

  std::vector<std::string> inputs;
  std::string destination;
  PreambleFlags preamble;
  OptimizerOptions optimizer;
  StateOption state;
  InputOptions glsl;
  OutputOptions output;
  bool strict = false;
  bool stats = false;
  std::uint32_t threads = 0;
  std::vector<std::string> print_after;
  bool time_passes = false;
  bool count_rules = false;
};

}  // namespace sinter::cli
