#include <fmt/core.h>

#include <array>
#include <utility>

#include "dropin/command_line.hpp"

namespace sinter::dropin {
namespace {

using enum Action;

constexpr auto kHeadings = std::to_array<std::pair<Action, std::string_view>>({
    {Direct, "Files, validation and reports"},
    {Relax, "Looser rules of validation, as in spirv-val"},
    {Configure, "Settings for every pass"},
    {Improve, "Optimisations, and the Sinter passes that they run"},
    {Transform, "Transformations, and the Sinter passes that they run"},
    {Accept, "Accepted, with nothing to do"},
    {Skip, "Optimisations that Sinter lacks, which are skipped with a warning"},
});

std::string help_line(const Flag& flag) {
  const std::string usage =
      std::string(flag.name) + (flag.name == "-o"                           ? " FILE"
                                : flag.needs_value()                        ? "=VALUE"
                                : flag.argument == Argument::OptionalNumber ? "[=N]"
                                                                            : "");
  if (flag.action == Improve && flag.detail.empty()) {
    return fmt::format("  {:38}(done by reading and writing)\n", usage);
  }
  return flag.detail.empty() ? fmt::format("  {}\n", usage)
                             : fmt::format("  {:37} {}\n", usage, flag.detail);
}

}  // namespace

std::string help() {
  std::string text =
      "sinter-opt optimises a SPIR-V module, and takes the flags of spirv-opt.\n\n"
      "Usage: sinter-opt [FLAG...] [INPUT] -o OUTPUT\n\n"
      "Passes run in the order of their flags. With no INPUT, or with -, it reads stdin.\n\n"
      "Examples:\n"
      "  sinter-opt -O --strip-debug shader.spv -o shader.spv\n"
      "  sinter-opt --set-spec-const-default-value '0:8 1:true' --freeze-spec-const -O"
      " a.spv -o b.spv\n";
  for (const auto& [action, heading] : kHeadings) {
    text += fmt::format("\n{}:\n", heading);
    for (const Flag& flag : all_flags()) {
      if (flag.action == action) text += help_line(flag);
    }
  }
  return text;
}

}  // namespace sinter::dropin
