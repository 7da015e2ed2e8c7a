// The passes that no schedule runs, most of which change what a module means.

#include <array>

#include "opt/convert_relaxed_to_half.hpp"
#include "opt/drop_second_source.hpp"
#include "opt/legalize_hlsl.hpp"
#include "opt/merge_returns.hpp"
#include "opt/relax_floats.hpp"
#include "opt/remove_dead_code.hpp"
#include "opt/remove_duplicates.hpp"
#include "opt/set_defaults.hpp"
#include "opt/strip_non_semantic.hpp"
#include "opt/trim_interfaces.hpp"
#include "opt/vectorize_uniforms.hpp"
#include "pipeline/passes.hpp"

namespace sinter::pipeline {
namespace {

void set_defaults(ir::Module& module, const Options& options) {
  opt::set_defaults(module, options.specializations);
}

template <opt::Pruning kPruning>
void prune(ir::Module& module) {
  opt::remove_dead_code(module, kPruning);
}

constexpr std::array kRequestedPasses = {
    Pass{"legalize-hlsl", without_options<opt::legalize_hlsl>},
    Pass{"legalize-if-needed", without_options<opt::legalize_hlsl_if_needed>},
    Pass{"set-defaults", set_defaults},
    Pass{"strip-non-semantic", without_options<opt::strip_non_semantic>},
    Pass{"relax-floats", without_options<opt::relax_floats>},
    Pass{"relaxed-to-half", without_options<opt::convert_relaxed_to_half>},
    Pass{"merge-returns", without_options<opt::merge_returns>},
    Pass{"remove-duplicates", without_options<opt::remove_duplicates>},
    Pass{"trim-interfaces", without_options<opt::trim_interfaces>},
    Pass{"vectorize-uniforms", without_options<opt::vectorize_uniforms>},
    Pass{"drop-second-source", without_options<opt::drop_second_source>},
    Pass{"prune-bindings", without_options<prune<opt::Pruning{.bindings = true}>>},
    Pass{"prune-inputs", without_options<prune<opt::Pruning{.inputs = true}>>},
    Pass{"prune-constants", without_options<prune<opt::Pruning{.constants = true}>>},
};

}  // namespace

std::span<const Pass> requested_passes() { return kRequestedPasses; }

}  // namespace sinter::pipeline
