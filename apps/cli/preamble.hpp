// What `--preamble` adds to `opt` and `link`, and where the preamble's file is.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "sinter/preamble.hpp"

namespace sinter::cli {

class PreambleFlags {
 public:
  void declare(Arguments& arguments);
  /// Once the arguments are parsed. Fails if a flag lacks `--preamble`, or if the preambles of
  /// `inputs`, one for each of `outputs`, would not each have a file of their own.
  Result<void> check(std::span<const std::string> inputs = {},
                     std::span<const std::string> outputs = {}, std::string_view suffix = {}) const;
  /// Nothing without `--preamble`.
  std::optional<PreambleOptions> get() const;

 private:
  PreambleOptions options_;
  bool is_wanted_ = false;
  std::uint32_t bytes_ = 0;
};

/// NAME.preamble.spv in the folder of `output`, where NAME is that of `input` up to its stage's
/// extension: "blur.v2" of "blur.v2.frag.spv".
std::string preamble_path(const std::string& input, const std::string& output);

/// A preamble, if anything was hoisted, and the stages that it was sought in.
struct PreambleFile {
  PreambleFile(std::optional<Preamble> found, std::span<const Module> stages);

  /// Adds the suffix of `output` to `path`. Fails rather than replace the preamble of other stages.
  /// Returns a warning, or nothing.
  Result<std::string> write(const std::string& path, const OutputOptions& output);

  std::optional<Preamble> preamble;
  /// VkShaderStageFlags.
  std::uint32_t stage_flags = 0;
};

}  // namespace sinter::cli
