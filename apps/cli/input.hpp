// A shader named on the command line: SPIR-V, GLSL, HLSL or IR text.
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

enum class Format { Spirv, Source, IrText };

struct InputOptions : glsl::Options {
  bool structurize = false;
};

/// `--structurize`, and `--stage`, `-I` and the other options of GLSL and HLSL.
void declare_input_options(Arguments& arguments, InputOptions& options);

/// Whether the name of the output is that of the input with ".spv" added, or else the same.
bool output_gains_extension(const std::string& path, const InputOptions& options);

struct Input {
  /// What the file held.
  Format format;
  /// The file's bytes; for a source, those of the SPIR-V that it compiles to.
  std::string contents;
  bool structurize = false;

  std::span<const std::byte> bytes() const { return std::as_bytes(std::span(contents)); }
  Result<Module> to_module() const;
};

/// An input, with the files that it includes even if it does not compile.
struct Loaded {
  /// An error has all of a source's, with `kNextError` between them.
  Result<Input> input = Error{};
  std::vector<std::string> included;
};

/// Whether the sources of a pipeline depend on each other, as their names are matched.
inline bool loads_together(const InputOptions& options) { return options.opengl_style; }

/// Loads the stages of one pipeline.
std::vector<Loaded> load_stages(std::span<const std::string> paths, const InputOptions& options);
Result<Input> load_input(const std::string& path, const InputOptions& options);

/// Any input as SPIR-V in the machine's byte order. Of a binary, only the framing is checked,
/// unless it is to be structurised.
Result<Words> spirv_of(const Result<Input>& input);
/// The same from a file, with only its first error.
Result<Words> load_spirv(const std::string& path, const InputOptions& options);

}  // namespace sinter::cli
