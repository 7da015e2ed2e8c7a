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

struct Input {
  /// What the file held.
  Format format;
  /// The file's bytes; for GLSL, those of the SPIR-V that it compiles to.
  std::string contents;

  std::span<const std::byte> bytes() const { return std::as_bytes(std::span(contents)); }
  Result<Module> to_module() const;
};

/// The files that GLSL includes are added to `included`, even if it does not compile.
Result<Input> load_input(const std::string& path, const glsl::Options& options,
                         std::vector<std::string>* included = nullptr);

/// Any input as SPIR-V in the machine's byte order. Of a binary, only the framing is checked.
Result<std::vector<std::uint32_t>> load_spirv(const std::string& path,
                                              const glsl::Options& options);

}  // namespace sinter::cli
