#include "pipeline/passes.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "bake/bake.hpp"
#include "bake/guard.hpp"
#include "bake/locate.hpp"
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
#include "opt/remove_casts.hpp"
#include "opt/remove_dead_code.hpp"
#include "opt/shrink_callees.hpp"
#include "opt/simplify.hpp"
#include "opt/split_variables.hpp"
#include "opt/trim_lanes.hpp"
#include "opt/unroll_loops.hpp"
#include "support/failure.hpp"
#include "transform/resolve_kills.hpp"
#include "transform/specialize.hpp"
#include "transform/strip_debug_info.hpp"

namespace sinter::pipeline {
namespace {

bool is_for_speed(const Options& options) { return options.level != Level::Size; }

opt::InlineGoal inline_goal(const Options& options) {
  return is_for_speed(options) ? opt::InlineGoal::Speed : opt::InlineGoal::Size;
}

opt::Pruning pruning(const Options& options) {
  const bool prune = options.prune_unused;
  return {.bindings = prune, .inputs = prune, .constants = prune};
}

transform::Freezing freezing(const Options& options) {
  return {.freeze_rest = options.freeze_specialization, .ignore_missing = options.ignore_missing};
}

void resolve_kills(ir::Module& module, Discard meaning) {
  if (meaning == Discard::Demote) transform::turn_kills_into_demotes(module);
  if (meaning == Discard::Terminate) transform::turn_kills_into_terminates(module);
}

void bake_or_guard(ir::Module& module, const Options& options) {
  const bake::Contents contents = bake::locate({&module}, options.uniforms, true);
  options.guard_uniforms ? bake::guard_uniforms(module, contents)
                         : bake::bake_uniforms(module, contents);
}

constexpr std::array kPasses = {
    pass<transform::specialize, &Options::specializations, freezing>("specialize"),
    pass<transform::strip_debug_info>("strip-debug"),
    pass<resolve_kills, &Options::discard>("discard"),
    pass<opt::shrink_callees, inline_goal>("shrink-callees"),
    pass<opt::inline_calls, inline_goal>("inline"),
    pass<opt::localize_privates>("localize"),
    pass<opt::split_variables>("split"),
    pass<opt::promote_variables>("promote"),
    Pass{"bake", bake_or_guard},
    pass<opt::simplify>("simplify"),
    pass<opt::remove_dead_code, pruning>("dead-code"),
    pass<opt::remove_casts>("uncast"),
    pass<opt::elide_copies>("elide-copies"),
    pass<opt::unroll_loops, is_for_speed>("unroll"),
    pass<opt::forward_memory>("forward-memory"),
    pass<opt::fold_ranges>("ranges"),
    pass<opt::fold_uniform>("uniform"),
    pass<opt::hoist_code, is_for_speed>("hoist"),
    pass<opt::form_selects, is_for_speed>("select"),
    pass<opt::merge_branches, is_for_speed>("merge-branches"),
    pass<opt::trim_lanes>("trim-lanes"),
    pass<opt::join_scalars>("join-scalars"),
    pass<opt::narrow_loads>("narrow-loads"),
};

/// A schedule names some twenty passes, which for a small shader is much of the work of running
/// them.
class PassIndex {
 public:
  constexpr PassIndex() {
    for (const Pass& pass : kPasses) slots_[slot_of(pass.name)] = &pass;
  }
  const Pass* find(std::string_view name) const { return slots_[slot_of(name)]; }

 private:
  /// The one that holds `name`, or else is free for it.
  constexpr size_t slot_of(std::string_view name) const {
    size_t slot = name.empty() ? 0 : 5 * name.size() + static_cast<unsigned char>(name[0]);
    while (slots_[slot %= slots_.size()] != nullptr && slots_[slot]->name != name) ++slot;
    return slot;
  }

  std::array<const Pass*, std::bit_ceil(2 * kPasses.size())> slots_{};
};

constexpr PassIndex kIndex;

}  // namespace

std::span<const Pass> all_passes() { return kPasses; }

const Pass* find_pass(std::string_view name) {
  if (const Pass* scheduled = kIndex.find(name)) return scheduled;
  const std::span<const Pass> others = requested_passes();
  const auto found = std::ranges::find(others, name, &Pass::name);
  return found != others.end() ? &*found : nullptr;
}

PassCall::PassCall(std::string_view request) {
  const std::string_view name = request.substr(0, request.find('='));
  pass_ = find_pass(name);
  if (pass_ == nullptr) fail(ErrorKind::InvalidOption, "no pass is named ", printable(name));
  const bool has_text = name.size() != request.size();
  if (has_text != (pass_->run_with != nullptr)) {
    fail(ErrorKind::InvalidOption, "the pass ", name,
         has_text ? " takes no argument" : " needs an argument, after an =");
  }
  if (has_text) text_ = request.substr(name.size() + 1);
}

}  // namespace sinter::pipeline
