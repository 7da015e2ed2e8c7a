#include "pipeline/passes.hpp"

#include <algorithm>
#include <array>

#include "opt/elide_copies.hpp"
#include "opt/fold_ranges.hpp"
#include "opt/fold_uniform.hpp"
#include "opt/form_selects.hpp"
#include "opt/forward_memory.hpp"
#include "opt/hoist_code.hpp"
#include "opt/inline_calls.hpp"
#include "opt/join_scalars.hpp"
#include "opt/localize_privates.hpp"
#include "opt/merge_branches.hpp"
#include "opt/narrow_loads.hpp"
#include "opt/promote_variables.hpp"
#include "opt/remove_dead_code.hpp"
#include "opt/shrink_callees.hpp"
#include "opt/simplify.hpp"
#include "opt/split_variables.hpp"
#include "opt/trim_lanes.hpp"
#include "opt/unroll_loops.hpp"
#include "transform/resolve_kills.hpp"
#include "transform/specialize.hpp"
#include "transform/strip_debug_info.hpp"

namespace sinter::pipeline {
namespace {

template <void (*kPass)(ir::Module&, opt::InlineGoal)>
void with_goal(ir::Module& module, const Options& options) {
  using enum opt::InlineGoal;
  kPass(module, options.level == Level::Size ? Size : Speed);
}

void remove_dead_code(ir::Module& module, const Options& options) {
  const bool prune = options.prune_unused;
  opt::remove_dead_code(module, {.bindings = prune, .inputs = prune, .constants = prune});
}

void specialize(ir::Module& module, const Options& options) {
  transform::specialize(
      module, options.specializations,
      {.freeze_rest = options.freeze_specialization, .ignore_missing = options.ignore_missing});
}

void resolve_kills(ir::Module& module, const Options& options) {
  if (options.discard == Discard::Demote) transform::turn_kills_into_demotes(module);
  if (options.discard == Discard::Terminate) transform::turn_kills_into_terminates(module);
}

void form_selects(ir::Module& module, const Options& options) {
  opt::form_selects(module, /*for_speed=*/options.level != Level::Size);
}

void unroll_loops(ir::Module& module, const Options& options) {
  opt::unroll_loops(module, /*may_grow=*/options.level != Level::Size);
}

constexpr std::array kPasses = {
    Pass{"strip-debug", without_options<transform::strip_debug_info>},
    Pass{"specialize", specialize},
    Pass{"discard", resolve_kills},
    Pass{"shrink-callees", with_goal<opt::shrink_callees>},
    Pass{"inline", with_goal<opt::inline_calls>},
    Pass{"localize", without_options<opt::localize_privates>},
    Pass{"split", without_options<opt::split_variables>},
    Pass{"promote", without_options<opt::promote_variables>},
    Pass{"simplify", without_options<opt::simplify>},
    Pass{"dead-code", remove_dead_code},
    Pass{"elide-copies", without_options<opt::elide_copies>},
    Pass{"unroll", unroll_loops},
    Pass{"forward-memory", without_options<opt::forward_memory>},
    Pass{"ranges", without_options<opt::fold_ranges>},
    Pass{"uniform", without_options<opt::fold_uniform>},
    Pass{"hoist", without_options<opt::hoist_code>},
    Pass{"select", form_selects},
    Pass{"merge-branches", without_options<opt::merge_branches>},
    Pass{"trim-lanes", without_options<opt::trim_lanes>},
    Pass{"join-scalars", without_options<opt::join_scalars>},
    Pass{"narrow-loads", without_options<opt::narrow_loads>},
};

}  // namespace

std::span<const Pass> all_passes() { return kPasses; }

const Pass* find_pass(std::string_view name) {
  for (const std::span<const Pass> passes : {all_passes(), requested_passes()}) {
    const auto found = std::ranges::find(passes, name, &Pass::name);
    if (found != passes.end()) return &*found;
  }
  return nullptr;
}

}  // namespace sinter::pipeline
