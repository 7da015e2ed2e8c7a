// The passes that no schedule runs, most of which change what a module means.

#include <array>

#include "hlsl/legalize.hpp"
#include "opt/remove_dead_code.hpp"
#include "pipeline/passes.hpp"
#include "transform/convert_relaxed_to_half.hpp"
#include "transform/drop_second_source.hpp"
#include "transform/merge_returns.hpp"
#include "transform/relax_floats.hpp"
#include "transform/remove_duplicates.hpp"
#include "transform/set_defaults.hpp"
#include "transform/strip_non_semantic.hpp"
#include "transform/trim_interfaces.hpp"
#include "transform/vectorize_uniforms.hpp"

namespace sinter::pipeline {
namespace {

void set_defaults(ir::Module& module, const Options& options) {
  transform::set_defaults(module, options.specializations);
}

template <opt::Pruning kPruning>
void prune(ir::Module& module) {
  opt::remove_dead_code(module, kPruning);
}

constexpr std::array kRequestedPasses = {
    Pass{"legalize-hlsl", without_options<hlsl::legalize>},
    Pass{"legalize-if-needed", without_options<hlsl::legalize_if_needed>},
    Pass{"set-defaults", set_defaults},
    Pass{"strip-non-semantic", without_options<transform::strip_non_semantic>},
    Pass{"relax-floats", without_options<transform::relax_floats>},
    Pass{"relaxed-to-half", without_options<transform::convert_relaxed_to_half>},
    Pass{"merge-returns", without_options<transform::merge_returns>},
    Pass{"remove-duplicates", without_options<transform::remove_duplicates>},
    Pass{"trim-interfaces", without_options<transform::trim_interfaces>},
    Pass{"vectorize-uniforms", without_options<transform::vectorize_uniforms>},
    Pass{"drop-second-source", without_options<transform::drop_second_source>},
    Pass{"prune-bindings", without_options<prune<opt::Pruning{.bindings = true}>>},
    Pass{"prune-inputs", without_options<prune<opt::Pruning{.inputs = true}>>},
    Pass{"prune-constants", without_options<prune<opt::Pruning{.constants = true}>>},
};

}  // namespace

std::span<const Pass> requested_passes() { return kRequestedPasses; }

}  // namespace sinter::pipeline
