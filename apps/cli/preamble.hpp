// What `--preamble` adds to `opt` and `link`, and where the preamble's file is.
#pragma once

#include <optional>
#include <string>

#include "cli/command.hpp"
#include "sinter/preamble.hpp"

namespace sinter::cli {

class PreambleFlags {
 public:
  void declare(Arguments& arguments);
  /// Once the arguments are parsed. Fails if one of the flags lacks `--preamble`.
  Result<void> check() const;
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

Result<void> write_preamble(Preamble& preamble, const std::string& path);

}  // namespace sinter::cli
