#include "dropin/flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cli/suggest.hpp"

namespace sinter::dropin {
namespace {

using enum Action;
using enum Argument;

/// spirv-opt promotes variables that hold textures too, and scripts legalise HLSL that way.
constexpr std::string_view kPromote = "legalize-if-needed promote";

constexpr auto kFlags = std::to_array<Flag>({
    {"-O", Improve, "legalize-if-needed all-for-speed"},
    {"-Os", Improve, "legalize-if-needed all-for-size"},
    {"--ccp", Improve, "simplify"},
    {"--cfg-cleanup", Improve, "simplify"},
    {"--combine-access-chains", Improve, "simplify"},
    {"--compact-ids", Improve},
    {"--convert-local-access-chains", Improve, "legalize-if-needed split promote"},
    {"--copy-propagate-arrays", Improve, "legalize-if-needed elide-copies"},
    {"--eliminate-dead-branches", Improve, "simplify"},
    {"--eliminate-dead-code-aggressive", Improve, "dead-code prune"},
    {"--eliminate-dead-const", Improve, "dead-code prune-constants"},
    {"--eliminate-dead-functions", Improve, "dead-code"},
    {"--eliminate-dead-inserts", Improve, "trim-lanes simplify dead-code"},
    {"--eliminate-dead-variables", Improve, "dead-code prune-bindings"},
    {"--eliminate-insert-extract", Improve, "simplify"},
    {"--eliminate-local-multi-store", Improve, kPromote},
    {"--eliminate-local-single-block", Improve, kPromote},
    {"--eliminate-local-single-store", Improve, kPromote},
    {"--flatten-decorations", Improve},
    {"--fold-spec-const-op-composite", Improve, "specialize"},
    {"--if-conversion", Improve, "select"},
    {"--inline-entry-points-exhaustive", Improve, "legalize-if-needed inline"},
    {"--inline-entry-points-opaque", Improve, "legalize-if-needed inline"},
    {"--local-redundancy-elimination", Improve, "simplify"},
    {"--loop-invariant-code-motion", Improve, "hoist"},
    {"--loop-unroll", Improve, "unroll-hinted simplify"},
    {"--merge-blocks", Improve, "simplify"},
    {"--merge-return", Improve, "merge-returns"},
    {"--private-to-local", Improve, "localize dead-code"},
    {"--reduce-load-size", Improve, "narrow-loads", OptionalNumber},
    {"--redundancy-elimination", Improve, "simplify"},
    {"--remove-duplicates", Improve, "remove-duplicates"},
    {"--scalar-replacement", Improve, "legalize-if-needed split", OptionalNumber},
    {"--simplify-instructions", Improve, "simplify"},
    {"--ssa-rewrite", Improve, kPromote},
    {"--strength-reduction", Improve, "simplify"},
    {"--unify-const", Improve},
    {"--vector-dce", Improve, "trim-lanes"},

    {"--convert-relaxed-to-half", Transform, "relaxed-to-half simplify dead-code"},
    {"--fix-func-call-param", Transform, "legalize-hlsl"},
    {"--fix-storage-class", Transform, "legalize-hlsl"},
    {"--freeze-spec-const", Transform, "specialize"},
    {"--legalize-hlsl", Transform, "legalize-hlsl prune"},
    {"--legalize-multidim-array", Transform, "legalize-hlsl"},
    {"--relax-float-ops", Transform, "relax-floats"},
    {"--remove-unused-interface-variables", Transform, "trim-interfaces"},
    {"--set-spec-const-default-value", Transform, "set-defaults", Required},
    {"--strip-debug", Transform, "strip-debug"},
    {"--strip-nonsemantic", Transform, "strip-non-semantic"},
    {"--strip-reflect", Transform, "strip-non-semantic"},

    {"-o", Configure, "The output file; - is stdout", Required},
    {"-Oconfig", Configure, "Take more flags from this file", Required},
    {"--max-id-bound", Configure, "Fail if the output's id bound is larger", Required},
    {"--preserve-bindings", Configure, "Keep unused bindings and push constants"},
    {"--preserve-interface", Configure, "Keep unused inputs"},
    {"--preserve-spec-constants", Configure, "Keep unused specialisation constants"},
    {"--print-all", Configure, "Print the IR to stderr, at first and after each pass"},
    {"--skip-validation", Configure, "Do not check the module against --target-env"},
    {"--target-env", Configure, "Fail if the module is too new for it, as in vulkan1.1", Required},
    {"--time-report", Configure, "Print the time of each pass to stderr"},
    {"--validate-after-all", Configure, "Check the IR after each pass"},
    {"--version", Configure, "Print the version"},
    {"--help", Configure, "Print this text"},
    {"-h", Configure, "The same"},

    {"--before-hlsl-legalization", Accept},
    {"--relax-block-layout", Accept},
    {"--relax-logical-pointer", Accept},
    {"--relax-struct-store", Accept},
    {"--scalar-block-layout", Accept},
    {"--skip-block-layout", Accept},
    {"--workgroup-scalar-block-layout", Accept},
    {"--wrap-opkill", Accept},

    {"--canonicalize-ids", Skip},
    {"--code-sink", Skip},
    {"--eliminate-dead-members", Skip},
    {"--loop-fission", Skip, {}, Required},
    {"--loop-fusion", Skip, {}, Required},
    {"--loop-peeling", Skip},
    {"--loop-peeling-threshold", Skip, {}, Required},
    {"--loop-unroll-partial", Skip, {}, Required},
    {"--loop-unswitch", Skip},
    {"--remove-dont-inline", Skip},

    {"--amd-ext-to-khr", Refuse},
    {"--convert-to-sampled-image", Refuse},
    {"--descriptor-array-scalar-replacement", Refuse},
    {"--descriptor-composite-scalar-replacement", Refuse},
    {"--descriptor-scalar-replacement", Refuse},
    {"--eliminate-dead-input-components", Refuse},
    {"--graphics-robust-access", Refuse},
    {"--modify-maximal-reconvergence", Refuse},
    {"--replace-desc-array-access-using-var-index", Refuse},
    {"--replace-invalid-opcode", Refuse},
    {"--resolve-binding-conflicts", Refuse},
    {"--split-combined-image-sampler", Refuse},
    {"--spread-volatile-semantics", Refuse},
    {"--struct-packing", Refuse},
    {"--switch-descriptorset", Refuse},
    {"--trim-capabilities", Refuse},
    {"--upgrade-memory-model", Refuse},
    {"--workaround-1209", Refuse},
});

constexpr auto kHeadings = std::to_array<std::pair<Action, std::string_view>>({
    {Configure, "Settings"},
    {Improve, "Optimisations, and the Sinter passes that they run"},
    {Transform, "Transformations, and the Sinter passes that they run"},
    {Accept, "Accepted, with nothing to do"},
    {Skip, "Optimisations that Sinter lacks, which are skipped with a warning"},
    {Refuse, "Transformations that Sinter lacks, which are errors"},
});

std::string help_line(const Flag& flag) {
  const std::string usage = std::string(flag.name) + (flag.name == "-o"                 ? " FILE"
                                                      : flag.argument == Required       ? "=VALUE"
                                                      : flag.argument == OptionalNumber ? "[=N]"
                                                                                        : "");
  if (flag.action == Improve && flag.detail.empty()) {
    return fmt::format("  {:38}(done by reading and writing)\n", usage);
  }
  return fmt::format("  {:{}}{}\n", usage, flag.detail.empty() ? 1 : 38, flag.detail);
}

}  // namespace

const Flag* find_flag(std::string_view name) {
  const auto* found = std::ranges::find(kFlags, name, &Flag::name);
  return found != kFlags.end() ? found : nullptr;
}

std::string_view similar_flag(std::string_view name) {
  std::array<std::string_view, kFlags.size()> names;
  std::ranges::transform(kFlags, names.begin(), &Flag::name);
  return cli::closest(name, names);
}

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
    for (const Flag& flag : kFlags) {
      if (flag.action == action) text += help_line(flag);
    }
  }
  return text;
}

}  // namespace sinter::dropin
