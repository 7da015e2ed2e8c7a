// The passes that no schedule runs, most of which change what a module means.

#include <array>

#include "descriptors/passes.hpp"
#include "hlsl/legalize.hpp"
#include "ir/kernels.hpp"
#include "opt/remove_dead_code.hpp"
#include "opt/unroll_loops.hpp"
#include "pipeline/passes.hpp"
#include "support/failure.hpp"
#include "transform/break_at_unreachable.hpp"
#include "transform/clamp_indices.hpp"
#include "transform/convert_relaxed_to_half.hpp"
#include "transform/drop_second_source.hpp"
#include "transform/guard_texels.hpp"
#include "transform/legalize_opcodes.hpp"
#include "transform/mark_volatile_built_ins.hpp"
#include "transform/merge_returns.hpp"
#include "transform/pack_struct.hpp"
#include "transform/relax_floats.hpp"
#include "transform/remove_dead_members.hpp"
#include "transform/remove_duplicates.hpp"
#include "transform/remove_output_stores.hpp"
#include "transform/replace_amd_extensions.hpp"
#include "transform/set_defaults.hpp"
#include "transform/set_reconvergence.hpp"
#include "transform/strip_non_semantic.hpp"
#include "transform/trim_capabilities.hpp"
#include "transform/trim_interfaces.hpp"
#include "transform/trim_varyings.hpp"
#include "transform/upgrade_memory_model.hpp"
#include "transform/vectorize_uniforms.hpp"

namespace sinter::pipeline {
namespace {

template <opt::Pruning kPruning>
void prune(ir::Module& module) {
  opt::remove_dead_code(module, kPruning);
}

/// For a pass that adds what no kernel may have, or that needs structs to give their offsets.
template <void (*kPass)(ir::Module&)>
void for_shaders(ir::Module& module) {
  if (is_kernel(module)) unsupported("a pass that is for shaders, on an OpenCL kernel");
  kPass(module);
}

constexpr std::array kRequestedPasses = {
    pass<hlsl::legalize>("legalize-hlsl"),
    pass<hlsl::legalize_if_needed>("legalize-if-needed"),
    pass<for_shaders<transform::clamp_indices>>("clamp-indices"),
    pass<for_shaders<transform::guard_texel_buffers>>("guard-texel-buffers"),
    pass<for_shaders<transform::guard_images>>("guard-images"),
    pass<opt::unroll_hinted_loops>("unroll-hinted"),
    pass<transform::set_defaults, &Options::specializations>("set-defaults"),
    pass<transform::strip_non_semantic>("strip-non-semantic"),
    pass<for_shaders<transform::relax_floats>>("relax-floats"),
    pass<for_shaders<transform::convert_relaxed_to_half>>("relaxed-to-half"),
    pass<transform::merge_returns>("merge-returns"),
    pass<transform::remove_duplicates>("remove-duplicates"),
    pass<transform::mark_volatile_built_ins>("mark-volatile"),
    pass<transform::trim_capabilities>("trim-capabilities"),
    pass<transform::trim_interfaces>("trim-interfaces"),
    pass<transform::trim_vertex_inputs>("trim-vertex-inputs"),
    pass<transform::trim_inputs>("trim-inputs"),
    pass<transform::trim_outputs>("trim-outputs"),
    pass_with_text("dead-outputs", transform::remove_output_stores),
    pass<for_shaders<transform::remove_dead_members>>("dead-members"),
    pass_with_text("pack-struct", transform::pack_struct),
    pass<transform::replace_amd_extensions>("replace-amd"),
    pass<for_shaders<transform::upgrade_memory_model>>("upgrade-memory-model"),
    pass_with_text("maximal-reconvergence", transform::set_maximal_reconvergence),
    pass<transform::legalize_opcodes>("legalize-opcodes"),
    pass<transform::break_at_unreachable>("break-at-unreachable"),
    pass<transform::vectorize_uniforms>("vectorize-uniforms"),
    pass<transform::drop_second_source>("drop-second-source"),
    pass<descriptors::switch_on_all_indices>("switch-on-indices"),
    pass<descriptors::flatten_arrays>("flatten-arrays"),
    pass<descriptors::flatten_structs>("flatten-structs"),
    pass<descriptors::flatten_all>("flatten-descriptors"),
    pass<descriptors::split_all_samplers>("split-samplers"),
    pass_with_text("combine-samplers", descriptors::combine_samplers_at),
    pass_with_text("move-set", descriptors::move_set),
    pass<descriptors::resolve_conflicts>("resolve-conflicts"),
    pass<prune<opt::Pruning{.bindings = true}>>("prune-bindings"),
    pass<prune<opt::Pruning{.inputs = true}>>("prune-inputs"),
    pass<prune<opt::Pruning{.constants = true}>>("prune-constants"),
};

}  // namespace

std::span<const Pass> requested_passes() { return kRequestedPasses; }

}  // namespace sinter::pipeline
