// The passes that no schedule runs, most of which change what a module means.

#include <array>

#include "hlsl/legalize.hpp"
#include "opt/remove_dead_code.hpp"
#include "opt/unroll_loops.hpp"
#include "pipeline/passes.hpp"
#include "transform/clamp_indices.hpp"
#include "transform/convert_relaxed_to_half.hpp"
#include "transform/drop_second_source.hpp"
#include "transform/guard_texels.hpp"
#include "transform/mark_volatile_built_ins.hpp"
#include "transform/merge_returns.hpp"
#include "transform/relax_floats.hpp"
#include "transform/remove_duplicates.hpp"
#include "transform/set_defaults.hpp"
#include "transform/strip_non_semantic.hpp"
#include "transform/trim_capabilities.hpp"
#include "transform/trim_interfaces.hpp"
#include "transform/vectorize_uniforms.hpp"

namespace sinter::pipeline {
namespace {

template <opt::Pruning kPruning>
void prune(ir::Module& module) {
  opt::remove_dead_code(module, kPruning);
}

constexpr std::array kRequestedPasses = {
    pass<hlsl::legalize>("legalize-hlsl"),
    pass<hlsl::legalize_if_needed>("legalize-if-needed"),
    pass<transform::clamp_indices>("clamp-indices"),
    pass<transform::guard_texel_buffers>("guard-texel-buffers"),
    pass<transform::guard_images>("guard-images"),
    pass<opt::unroll_hinted_loops>("unroll-hinted"),
    pass<transform::set_defaults, &Options::specializations>("set-defaults"),
    pass<transform::strip_non_semantic>("strip-non-semantic"),
    pass<transform::relax_floats>("relax-floats"),
    pass<transform::convert_relaxed_to_half>("relaxed-to-half"),
    pass<transform::merge_returns>("merge-returns"),
    pass<transform::remove_duplicates>("remove-duplicates"),
    pass<transform::mark_volatile_built_ins>("mark-volatile"),
    pass<transform::trim_capabilities>("trim-capabilities"),
    pass<transform::trim_interfaces>("trim-interfaces"),
    pass<transform::vectorize_uniforms>("vectorize-uniforms"),
    pass<transform::drop_second_source>("drop-second-source"),
    pass<prune<opt::Pruning{.bindings = true}>>("prune-bindings"),
    pass<prune<opt::Pruning{.inputs = true}>>("prune-inputs"),
    pass<prune<opt::Pruning{.constants = true}>>("prune-constants"),
};

}  // namespace

std::span<const Pass> requested_passes() { return kRequestedPasses; }

}  // namespace sinter::pipeline
