// What `opt` does with each input, and `link` with all of them: compile, and write the results.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/input.hpp"
#include "cli/observer.hpp"

namespace sinter::cli {

/// Inputs that are compiled together.
struct Build {
  /// The inputs stand in for the results if Sinter cannot handle
  /// them and the request allows that.
  Result<void> compile(PipelineOptions options);
  /// Writes one file for each input, and any preamble.
  Result<void> save(std::span<const std::string> outputs);
  std::span<const std::byte> result(std::size_t index) const;

  const SharedOptions& request;
  std::span<const std::string> paths;
  std::span<const Input> inputs;
  Observations& seen;
  /// Gets what is to be printed on stderr.
  std::string& messages;

  /// Empty if the inputs stand in.
  std::vector<Words> code;
  std::vector<LinkedInterface> interfaces;
  std::optional<PreambleFile> preamble;
};

}  // namespace sinter::cli
