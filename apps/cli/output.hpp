// --emit, --depfile and --report: the form in which modules are written, and the files beside them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "cli/sources.hpp"
#include "sinter/result.hpp"

namespace sinter::cli {

/// Each of `outputs` is made from all of the rest.
struct Dependencies {
  std::vector<std::string> outputs;
  /// The files that the command line names. "" and stdin are passed over.
  std::vector<std::string> named;
  std::vector<std::string> included;
};

/// Errors name the file.
class OutputOptions {
 public:
  void declare(Arguments& arguments);

  /// What follows ".spv" in the names that the program chooses.
  std::string_view suffix() const { return is_header() ? ".h" : ""; }

  /// Empty if none is wanted.
  const std::string& report() const { return report_; }

  /// Fails if the options would lose an input or an output, or name a file that cannot be written.
  Result<void> check(std::span<const std::string> inputs,
                     std::span<const std::string> outputs) const;

  /// Whether one of `outputs`, or a file beside them, would replace text. If so, every input must
  /// be read, and `check_spares` must pass, before anything is written.
  bool replaces_text(std::span<const std::string> outputs) const;
  Result<void> check_spares(const Sources& sources, std::span<const std::string> outputs) const;

  Result<void> write_module(const std::string& path, std::span<const std::byte> spirv) const;

  /// Does nothing without `--depfile`.
  Result<void> write_depfile(std::span<const Dependencies> rules) const;

 private:
  bool is_header() const { return form_ == "c-header"; }

  std::string form_;
  std::string depfile_;
  std::string report_;
};

}  // namespace sinter::cli
