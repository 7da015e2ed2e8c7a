// The options of every command that optimises.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/state/state_file.hpp"
#include "glsl/compiler.hpp"
#include "sinter/sinter.hpp"

namespace sinter::cli {

/// Declares `--spec`.
void declare_specializations(Arguments& arguments, std::vector<Specialization>& values,
                             const char* help);

class OptimizerOptions {
 public:
  void declare(Arguments& arguments);
  /// Once the arguments are parsed.
  Options get() const;

 private:
  std::string level_;
  std::string discard_;
  Options options_;
};

/// What `opt` and `link` both take: the optimiser's options, and how to read and report.
struct SharedOptions {
  void declare(Arguments& arguments);
  /// Whether the input may stand in for the output. It may not once that is to hold state.
  bool may_copy_after(const Error& error) const {
    return error.kind == ErrorKind::Unsupported && !strict && !state.get();
  }

  OptimizerOptions optimizer;
  StateOption state;
  glsl::Options glsl;
  OutputOptions output;
  bool strict = false;
  bool stats = false;
  std::uint32_t threads = 0;
  std::vector<std::string> print_after;
  bool time_passes = false;
  bool count_rules = false;
};

}  // namespace sinter::cli
