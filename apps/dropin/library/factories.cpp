// Each of SPIRV-Tools' passes is the flag that runs it. Those that only some releases declare are
// defined whatever the release.

#include <fmt/core.h>

#include <memory>
#include <spirv-tools/optimizer.hpp>
#include <utility>

#include "dropin/library/live_inputs.hpp"
#include "dropin/library/pass_token.hpp"
#include "dropin/mistake.hpp"
#include "dropin/values.hpp"

namespace spvtools {

/// The public header only names it, and callers take it from a private one.
struct opt::DescriptorSetAndBinding {
  uint32_t descriptor_set;
  uint32_t binding;
};

namespace {

using sinter::dropin::Action;
using sinter::dropin::Flag;
using sinter::dropin::LiveInputs;
using sinter::dropin::Step;
using Token = Optimizer::PassToken;
using IdSet = std::unordered_set<uint32_t>;

Token token_of(sinter::Result<Step> step) {
  return {std::make_unique<Token::Impl>(Token::Impl{std::move(step)})};
}

Token lacking(std::string_view name) {
  return token_of(sinter::dropin::mistake("{} is not implemented", name));
}

Token like(std::string_view name, Step step = {}) {
  step.flag = sinter::dropin::find_flag(name);
  return token_of(std::move(step));
}

// For passes that have no flag.
constexpr Flag kNothing = {"null", Action::Accept};
constexpr Flag kMendInterpolation = {"interpolate-fixup", Action::Transform, "legalize-hlsl"};
constexpr Flag kFindLiveInputs = {"analyze-live-input", Action::Transform};
constexpr Flag kDropStores = {"eliminate-dead-output-stores", Action::Transform, "dead-outputs="};
constexpr Flag kTrimInputs = {"eliminate-dead-input-components", Action::Transform, "trim-inputs"};
constexpr Flag kTrimOutputs = {"eliminate-dead-output-components", Action::Transform,
                               "trim-outputs"};

}  // namespace

Token::PassToken(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
// Only SPIRV-Tools' private headers could destroy the pass, so it stays with the caller.
Token::PassToken(std::unique_ptr<opt::Pass>&& /*pass*/)
    : PassToken(lacking("a pass on SPIRV-Tools' own IR")) {}
Token::PassToken(Token&&) = default;         // NOLINT(performance-noexcept-move-*): as declared
Token& Token::operator=(Token&&) = default;  // NOLINT(performance-noexcept-move-*)
Token::~PassToken() = default;

Token CreateAmdExtToKhrPass() { return like("--amd-ext-to-khr"); }
Token CreateBlockMergePass() { return like("--merge-blocks"); }
Token CreateCCPPass() { return like("--ccp"); }
Token CreateCFGCleanupPass() { return like("--cfg-cleanup"); }
Token CreateCanonicalizeIdsPass() { return like("--canonicalize-ids"); }
Token CreateCodeSinkingPass() { return like("--code-sink"); }
Token CreateCombineAccessChainsPass() { return like("--combine-access-chains"); }
Token CreateCompactIdsPass() { return like("--compact-ids"); }
Token CreateConvertRelaxedToHalfPass() { return like("--convert-relaxed-to-half"); }
Token CreateCopyPropagateArraysPass() { return like("--copy-propagate-arrays"); }
Token CreateDeadBranchElimPass() { return like("--eliminate-dead-branches"); }
Token CreateDeadInsertElimPass() { return like("--eliminate-dead-inserts"); }
Token CreateDeadVariableEliminationPass() { return like("--eliminate-dead-variables"); }
Token CreateDescriptorArrayScalarReplacementPass() {
  return like("--descriptor-array-scalar-replacement");
}
Token CreateDescriptorCompositeScalarReplacementPass() {
  return like("--descriptor-composite-scalar-replacement");
}
Token CreateDescriptorScalarReplacementPass() { return like("--descriptor-scalar-replacement"); }
Token CreateEliminateDeadConstantPass() { return like("--eliminate-dead-const"); }
Token CreateEliminateDeadFunctionsPass() { return like("--eliminate-dead-functions"); }
Token CreateEliminateDeadInputComponentsSafePass() {
  return like("--eliminate-dead-input-components");
}
Token CreateEliminateDeadMembersPass() { return like("--eliminate-dead-members"); }
Token CreateFixFuncCallArgumentsPass() { return like("--fix-func-call-param"); }
Token CreateFixStorageClassPass() { return like("--fix-storage-class"); }
Token CreateFlattenDecorationPass() { return like("--flatten-decorations"); }
Token CreateFoldSpecConstantOpAndCompositePass() { return like("--fold-spec-const-op-composite"); }
Token CreateFreezeSpecConstantValuePass() { return like("--freeze-spec-const"); }
Token CreateGraphicsRobustAccessPass() { return like("--graphics-robust-access"); }
Token CreateIfConversionPass() { return like("--if-conversion"); }
Token CreateInlineExhaustivePass() { return like("--inline-entry-points-exhaustive"); }
Token CreateInlineOpaquePass() { return like("--inline-entry-points-opaque"); }
Token CreateInsertExtractElimPass() { return like("--eliminate-insert-extract"); }
Token CreateLegalizeMultidimArrayPass() { return like("--legalize-multidim-array"); }
Token CreateLocalAccessChainConvertPass() { return like("--convert-local-access-chains"); }
Token CreateLocalMultiStoreElimPass() { return like("--eliminate-local-multi-store"); }
Token CreateLocalRedundancyEliminationPass() { return like("--local-redundancy-elimination"); }
Token CreateLocalSingleBlockLoadStoreElimPass() { return like("--eliminate-local-single-block"); }
Token CreateLocalSingleStoreElimPass() { return like("--eliminate-local-single-store"); }
Token CreateLoopInvariantCodeMotionPass() { return like("--loop-invariant-code-motion"); }
Token CreateLoopPeelingPass() { return like("--loop-peeling"); }
Token CreateLoopUnswitchPass() { return like("--loop-unswitch"); }
Token CreateMergeReturnPass() { return like("--merge-return"); }
Token CreatePrivateToLocalPass() { return like("--private-to-local"); }
Token CreateRedundancyEliminationPass() { return like("--redundancy-elimination"); }
Token CreateRelaxFloatOpsPass() { return like("--relax-float-ops"); }
Token CreateRemoveDontInlinePass() { return like("--remove-dont-inline"); }
Token CreateRemoveDuplicatesPass() { return like("--remove-duplicates"); }
Token CreateRemoveUnusedInterfaceVariablesPass() {
  return like("--remove-unused-interface-variables");
}
Token CreateReplaceDescArrayAccessUsingVarIndexPass() {
  return like("--replace-desc-array-access-using-var-index");
}
Token CreateReplaceInvalidOpcodePass() { return like("--replace-invalid-opcode"); }
Token CreateResolveBindingConflictsPass() { return like("--resolve-binding-conflicts"); }
Token CreateSSARewritePass() { return like("--ssa-rewrite"); }
Token CreateSimplificationPass() { return like("--simplify-instructions"); }
Token CreateSplitCombinedImageSamplerPass() { return like("--split-combined-image-sampler"); }
Token CreateSpreadVolatileSemanticsPass() { return like("--spread-volatile-semantics"); }
Token CreateStrengthReductionPass() { return like("--strength-reduction"); }
Token CreateStripDebugInfoPass() { return like("--strip-debug"); }
Token CreateStripNonSemanticInfoPass() { return like("--strip-nonsemantic"); }
Token CreateStripReflectInfoPass() { return like("--strip-reflect"); }
Token CreateTrimCapabilitiesPass() { return like("--trim-capabilities"); }
Token CreateUnifyConstantPass() { return like("--unify-const"); }
Token CreateUpgradeMemoryModelPass() { return like("--upgrade-memory-model"); }
Token CreateVectorDCEPass() { return like("--vector-dce"); }
Token CreateWorkaround1209Pass() { return like("--workaround-1209"); }
Token CreateWrapOpKillPass() { return like("--wrap-opkill"); }

// Sinter has limits of its own.
Token CreateLoopFissionPass(size_t /*threshold*/) { return like("--loop-fission"); }
Token CreateLoopFusionPass(size_t /*max_registers_per_loop*/) { return like("--loop-fusion"); }
Token CreateReduceLoadSizePass(double /*threshold*/) { return like("--reduce-load-size"); }
Token CreateScalarReplacementPass(uint32_t /*size_limit*/) { return like("--scalar-replacement"); }
Token CreateLoopUnrollPass(bool fully_unroll, int /*factor*/) {
  return like(fully_unroll ? "--loop-unroll" : "--loop-unroll-partial");
}

Token CreateAggressiveDCEPass() { return CreateAggressiveDCEPass(false); }
Token CreateAggressiveDCEPass(bool preserve_interface) {
  return like("--eliminate-dead-code-aggressive", {.preserve_interface = preserve_interface});
}
Token CreateAggressiveDCEPass(bool preserve_interface, bool /*remove_outputs*/) {
  return CreateAggressiveDCEPass(preserve_interface);
}

Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::string>& id_value_map) {
  Step step = {};
  for (const auto& [id, text] : id_value_map) {
    const auto parsed = sinter::dropin::parse_defaults(fmt::format("{}:{}", id, text));
    if (!parsed) return token_of(parsed.error());
    step.defaults.push_back(parsed->front());
  }
  return like("--set-spec-const-default-value", std::move(step));
}

Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>>& id_value_map) {
  Step step = {};
  for (const auto& [id, words] : id_value_map) {
    if (words.empty() || words.size() > 2) {
      return token_of(
          sinter::dropin::mistake("the default of constant {} is not 1 or 2 words", id));
    }
    const uint64_t high = words.size() == 2 ? words[1] : 0;
    sinter::Specialization& added = step.defaults.emplace_back();
    added.constant = id;
    added.value = sinter::Specialization::Bits{high << 32 | words[0]};
  }
  return like("--set-spec-const-default-value", std::move(step));
}

Token CreateNullPass() { return token_of(Step{&kNothing}); }
Token CreatePropagateLineInfoPass() { return CreateNullPass(); }
Token CreateRedundantLineInfoElimPass() { return CreateNullPass(); }
Token CreateInterpolateFixupPass() { return token_of(Step{&kMendInterpolation}); }

// The caller's sets are used when the pass runs, and not before.
Token CreateAnalyzeLiveInputPass(IdSet* live_locs, IdSet* live_builtins) {
  const auto fill = [=](const sinter::Module& module) -> sinter::Result<std::string> {
    const sinter::Result<void> done = LiveInputs{live_locs, live_builtins}.add(module);
    if (!done) return done.error();
    return std::string();
  };
  return token_of(Step{.flag = &kFindLiveInputs, .prepare = fill});
}
Token CreateEliminateDeadOutputStoresPass(IdSet* live_locs, IdSet* live_builtins) {
  const auto read = [=](const sinter::Module&) {
    return LiveInputs{live_locs, live_builtins}.text();
  };
  return token_of(Step{.flag = &kDropStores, .prepare = read});
}
Token CreateEliminateDeadInputComponentsPass() { return token_of(Step{&kTrimInputs}); }
Token CreateEliminateDeadOutputComponentsPass() { return token_of(Step{&kTrimOutputs}); }

Token CreateModifyMaximalReconvergencePass(bool add) {
  return like("--modify-maximal-reconvergence", {.text = add ? "add" : "remove"});
}
// NOLINTNEXTLINE(readability-identifier-naming): as the header names them
Token CreateStructPackingPass(const char* structToPack, const char* packingRule) {
  return like("--struct-packing", {.text = fmt::format("{}:{}", structToPack, packingRule)});
}

Token CreateInterfaceVariableScalarReplacementPass() { return lacking(__func__); }
Token CreateInvocationInterlockPlacementPass() { return lacking(__func__); }
Token CreateOpExtInstWithForwardReferenceFixupPass() { return lacking(__func__); }
Token CreateConvertToSampledImagePass(const std::vector<opt::DescriptorSetAndBinding>& pairs) {
  if (pairs.empty()) return CreateNullPass();
  Step step = {};
  for (const auto& [set, binding] : pairs) step.text += fmt::format("{}:{} ", set, binding);
  return like("--convert-to-sampled-image", std::move(step));
}
Token CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to) {
  return like("--switch-descriptorset", {nullptr, fmt::format("{}:{}", from, to)});
}

// Only older headers declare these.
// NOLINTBEGIN(readability-identifier-naming)
Token CreateInstBindlessCheckPass(uint32_t /*set*/, uint32_t /*shader*/, bool /*lengths*/,
                                  bool /*initialization*/, bool /*buffers*/,
                                  bool /*texel_buffers*/) {
  return lacking(__func__);
}
Token CreateInstBuffAddrCheckPass(uint32_t /*set*/, uint32_t /*shader*/) {
  return lacking(__func__);
}
Token CreateInstDebugPrintfPass(uint32_t /*set*/, uint32_t /*shader*/) { return lacking(__func__); }
// NOLINTEND(readability-identifier-naming)

}  // namespace spvtools
