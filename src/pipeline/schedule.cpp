// One fixed list of passes. Some run only if another changed something, but none runs until nothing
// changes, so the time is linear in the size of the inlined code.

#include "pipeline/schedule.hpp"

#include <algorithm>

#include "ir/kernels.hpp"
#include "ir/walk.hpp"
#include "pipeline/passes.hpp"
#include "support/failure.hpp"

namespace sinter::pipeline {
namespace {

using Place = CustomPass::Place;

bool has_locals(const ir::Module& module) {
  return module.may_have_locals() &&
         ir::any_inst(module, [](const ir::Inst& inst) { return inst.op == ir::Op::Variable; });
}

void tidy(Runner& run) {
  run("simplify");
  run("dead-code");
  run.compact();
}

/// Runs each of `passes`, and then tidies up if any changed something.
bool step(Runner& run, List<std::string_view> passes) {
  const bool changed = run.all(passes);
  if (changed) tidy(run);
  return changed;
}

/// Constants alone leave little for the later passes to find in a module that they have seen.
/// Returns whether that is so: whether no loop or local was opened up.
bool bake_variant(Runner& run) {
  if (!run("bake")) return true;
  tidy(run);
  return !run.all({"split", "promote", "unroll"});
}

void optimize(Runner& run, bool bakes) {
  // It does the work of these four, so it must not stand in for one that is turned off.
  if (run.allows({"inline", "split", "promote", "simplify"})) run("shrink-callees");
  run.all({"inline", "localize", "split", "promote"});
  if (bakes) run("bake");
  tidy(run);
  if (ir::is_kernel(run.ir())) step(run, {"uncast"});
  // Folding and unrolling make indices constant, and promotion makes bounds constant. Two rounds
  // reach the inner loop whose bound is the outer one's counter.
  if (has_locals(run.ir())) step(run, {"split", "promote", "elide-copies"});
  if (run(Place::Middle)) tidy(run);
  for (int round = 0; round < 2 && run("unroll"); ++round) {
    run("simplify");
    if (run.all({"split", "promote"})) run("simplify");
    run("dead-code");
    run.compact();
  }

  bool is_untidy = run.all({"forward-memory", "ranges", "uniform"});
  // It only moves and merges, so it leaves nothing to tidy.
  run("hoist");
  is_untidy |= run("select");
  if (run("merge-branches")) {
    run.all({"hoist", "select"});
    is_untidy = true;
  }
  if (run("trim-lanes") || is_untidy) tidy(run);
  // It folds what it makes. What the first round joins has fewer users for the second.
  for (int round = 0; round < 2 && run("join-scalars"); ++round) run("dead-code");
  if (run("narrow-loads")) run("dead-code");
  if (run(Place::Last)) tidy(run);
}

/// Null if the user has none of that name.
const CustomPass* find_custom_pass(const Options& options, std::string_view name) {
  const auto custom = std::ranges::find(options.custom_passes, name, &CustomPass::name);
  return custom != options.custom_passes.end() ? &*custom : nullptr;
}

}  // namespace

void run_schedule(Runner& run) {
  const Options& options = run.options();
  for (const std::string& name : options.disabled_passes) {
    if (find_custom_pass(options, name) == nullptr && find_pass(name) == nullptr)
      fail(ErrorKind::InvalidOption, "no pass is named ", printable(name));
  }
  const uint64_t revision = run.ir().revision();
  if (!options.specializations.empty() || options.freeze_specialization) run("specialize");
  // Only now, as a value may be given by its constant's name.
  if (options.strip_debug) run("strip-debug");
  if (options.discard != Discard::AsWritten) run("discard");
  if (options.exact) run.ir().features |= ir::Feature::ExactFloats;
  run(Place::First);
  const bool bakes = !options.uniforms.empty();
  const bool only_bakes = bakes && run.was_optimized && run.ir().revision() == revision &&
                          options.level == Level::Speed && options.custom_passes.empty() &&
                          !options.prune_unused;
  if (only_bakes && bake_variant(run)) return;
  if (options.level != Level::None) return optimize(run, bakes && !only_bakes);
  if (bakes) run("bake");
  run(Place::Middle);
  run(Place::Last);
  if (options.prune_unused) run("dead-code");
}

void run_named_passes(Module& module, const Options& options, std::span<const std::string> names) {
  // A wrong name must leave the module as it was.
  for (const std::string_view name : names) {
    if (find_custom_pass(options, name) == nullptr) static_cast<void>(PassCall(name));
  }
  ir::Features& features = ir_of(module).features;
  const bool is_exact_for_now = options.exact && !features.has(ir::Feature::ExactFloats);
  if (is_exact_for_now) features |= ir::Feature::ExactFloats;
  Runner run(module, options);
  for (const std::string_view name : names) {
    if (const CustomPass* const custom = find_custom_pass(options, name)) {
      run(*custom);
    } else {
      const PassCall call(name);
      run(call.name(), call, options);
    }
  }
  if (is_exact_for_now) features = features.without(ir::Feature::ExactFloats);
}

}  // namespace sinter::pipeline
