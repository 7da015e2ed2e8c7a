// A shader named on the command line: SPIR-V, GLSL or IR text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "glsl/compiler.hpp"
#include "sinter/sinter.hpp"

namespace sinter::cli {

using Words = std::vector<std::uint32_t>;

enum class Format { Spirv, Glsl, IrText };

/// `--stage`, `--target-env`, `-I` and `-D`. The stage stays empty unless it is given.
void declare_input_options(Arguments& arguments, glsl::Options& options);

/// Decided by the name alone, so that a batch can be planned before anything is read.
Format format_of(const std::string& path, const glsl::Options& options);

/// Whether the file is there, has the name of GLSL or IR text, and is neither empty nor SPIR-V.
bool holds_source(const std::string& path);

struct Input {
  /// What the file held.
  Format format;
  /// The file's bytes; for GLSL, those of the SPIR-V that it compiles to.
  std::string contents;
  /// The files that GLSL included.
  std::vector<std::string> included;

  std::span<const std::byte> bytes() const { return std::as_bytes(std::span(contents)); }
  Result<Module> to_module() const;
  /// Fails if `output` is the file at `path` that this came from, and that holds source text.
  Result<void> check_output(const std::string& path, const std::string& output) const;
};

Result<Input> load_input(const std::string& path, const glsl::Options& options);

/// Any input as SPIR-V in the machine's byte order. Of a binary, only the framing is checked.
Result<std::vector<std::uint32_t>> load_spirv(const std::string& path,
                                              const glsl::Options& options);

}  // namespace sinter::cli
