#include "dropin/flags.hpp"

#include <algorithm>
#include <array>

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
    {"--eliminate-dead-input-components", Improve, "trim-vertex-inputs"},
    {"--eliminate-dead-inserts", Improve, "trim-lanes simplify dead-code"},
    {"--eliminate-dead-members", Improve, "dead-members"},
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

    {"--amd-ext-to-khr", Transform, "replace-amd"},
    {"--convert-relaxed-to-half", Transform, "relaxed-to-half simplify dead-code"},
    {"--fix-func-call-param", Transform, "legalize-hlsl"},
    {"--fix-storage-class", Transform, "legalize-hlsl"},
    {"--freeze-spec-const", Transform, "specialize"},
    {"--graphics-robust-access", Transform, "clamp-indices"},
    {"--legalize-hlsl", Transform, "legalize-hlsl prune"},
    {"--legalize-multidim-array", Transform, "legalize-hlsl"},
    {"--modify-maximal-reconvergence", Transform, "maximal-reconvergence=", Text},
    {"--relax-float-ops", Transform, "relax-floats"},
    {"--remove-unused-interface-variables", Transform, "trim-interfaces"},
    {"--replace-invalid-opcode", Transform, "legalize-opcodes"},
    {"--set-spec-const-default-value", Transform, "set-defaults", Text},
    {"--spread-volatile-semantics", Transform, "mark-volatile"},
    {"--strip-debug", Transform, "strip-debug"},
    {"--strip-nonsemantic", Transform, "strip-non-semantic"},
    {"--strip-reflect", Transform, "strip-non-semantic"},
    {"--struct-packing", Transform, "pack-struct=", Text},
    {"--trim-capabilities", Transform, "trim-capabilities"},
    {"--upgrade-memory-model", Transform, "upgrade-memory-model"},
    {"--workaround-1209", Transform, "break-at-unreachable"},

    {"--convert-to-sampled-image", Transform, "combine-samplers=", Text},
    {"--descriptor-array-scalar-replacement", Transform, "flatten-arrays"},
    {"--descriptor-composite-scalar-replacement", Transform, "flatten-structs"},
    {"--descriptor-scalar-replacement", Transform, "flatten-descriptors"},
    {"--replace-desc-array-access-using-var-index", Transform, "switch-on-indices"},
    {"--resolve-binding-conflicts", Transform, "resolve-conflicts"},
    {"--split-combined-image-sampler", Transform, "split-samplers"},
    {"--switch-descriptorset", Transform, "move-set=", Text},

    {"-o", Direct, "The output file; - is stdout", Text},
    {"-Oconfig", Direct, "Take more flags from this file", Text},
    {"--print-all", Direct, "Print the IR to stderr, at first and after each pass"},
    {"--skip-validation", Direct, "Do not validate, which takes most of the time"},
    {"--target-env", Direct, "Validate for it, as in vulkan1.1; by default, spv1.6", Text},
    {"--time-report", Direct, "Print the time of each pass to stderr"},
    {"--version", Direct, "Print the version"},
    {"--help", Direct, "Print this text"},
    {"-h", Direct, "The same"},

    {"--avoid", Configure, "Write no default-switch, undef, struct-phi or mixed-sign", Text},
    {"--exact", Configure, "Allow no change to any float result"},
    {"--max-id-bound", Configure, "Fail if the output's id bound is larger", Number},
    {"--preserve-bindings", Configure, "Keep unused bindings and push constants"},
    {"--preserve-interface", Configure, "Keep unused inputs"},
    {"--preserve-spec-constants", Configure, "Keep unused specialisation constants"},
    {"--structurize", Configure, "Accept a shader that lacks merge instructions"},
    {"--validate-after-all", Configure, "Check the IR after each pass"},

    {"--before-hlsl-legalization", Relax},
    {"--relax-block-layout", Relax},
    {"--relax-logical-pointer", Relax},
    {"--relax-struct-store", Relax},
    {"--scalar-block-layout", Relax},
    {"--skip-block-layout", Relax},
    {"--workgroup-scalar-block-layout", Relax},

    {"--wrap-opkill", Accept},

    {"--canonicalize-ids", Skip},
    {"--code-sink", Skip},
    {"--loop-fission", Skip, {}, Number},
    {"--loop-fusion", Skip, {}, Number},
    {"--loop-peeling", Skip},
    {"--loop-peeling-threshold", Skip, {}, Number},
    {"--loop-unroll-partial", Skip, {}, Number},
    {"--loop-unswitch", Skip},
    {"--remove-dont-inline", Skip},
});

}  // namespace

const Flag* find_flag(std::string_view name) {
  const auto found = std::ranges::find(kFlags, name, &Flag::name);
  return found != kFlags.end() ? &*found : nullptr;
}

std::span<const Flag> all_flags() { return kFlags; }

}  // namespace sinter::dropin
