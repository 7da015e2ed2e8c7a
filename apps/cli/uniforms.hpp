// --uniform, --uniforms and --guard.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "sinter/sinter.hpp"

namespace sinter::cli {

struct UniformOptions {
  /// Files are read as the arguments are parsed.
  void declare(Arguments& arguments);
  Result<void> check() const;

  /// Those of the files come first, so that `--uniform` wins.
  std::vector<UniformValue> values() const;

  std::vector<UniformValue> given;
  std::vector<UniformValue> loaded;
  bool guard = false;
  std::vector<std::string> files;
};

bool is_missing(std::span<const Module> stages, const UniformValue& value);

/// Turns the options' uniforms into bytes. The error for a name that is missing suggests another.
Result<void> locate_or_suggest(std::span<const Module> stages, Options& options);

}  // namespace sinter::cli
