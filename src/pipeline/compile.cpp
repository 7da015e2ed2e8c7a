// The order of the steps, and which constants go to which stage.
//
//     apart:   specialise and optimise  ->  lower  ->  strip names  ->  hoist
//     linked:  specialise  ->  lower  ->  optimise, link and hoist
//
// Constants come first, as they settle the sizes of varyings and which built-ins a stage writes.
// State comes before linking, as it adds and removes varyings. It may name an output, so names go
// after it. Custom passes come before it, as what they add is part of the shader. Optimising bakes
// uniforms, but a guard is added before it, so that every later step meets a shader like any other.

#include "pipeline/compile.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "bake/locate.hpp"
#include "eval/evaluate.hpp"
#include "ir/decorations.hpp"
#include "ir/kernels.hpp"
#include "pipeline/link.hpp"
#include "pipeline/lower.hpp"
#include "pipeline/schedule.hpp"
#include "support/failure.hpp"
#include "transform/clamp_indices.hpp"
#include "transform/specialize.hpp"
#include "transform/trim_capabilities.hpp"

namespace sinter::pipeline {
namespace {

using Specializations = std::vector<Specialization>;

/// The ids and the names of a module's specialisation constants.
class DeclaredConstants {
 public:
  explicit DeclaredConstants(const ir::Module& module) {
    if (!transform::may_have_specialization(module)) return;
    for (const ir::Value value : module.insts(ir::Section::Globals)) {
      const ir::Inst& inst = module[value];
      has_any_ |= eval::is_settable(inst) || inst.op == ir::Op::SpecConstantOp ||
                  inst.op == ir::Op::SpecConstantComposite;
      const auto id = ir::decoration_value(module, value, grammar::Decoration::SpecId);
      if (!id) continue;
      keys_.emplace_back(*id);
      keys_.emplace_back(ir::name_of(module, value));
    }
    std::ranges::sort(keys_);
  }

  bool has(const Specialization& value) const {
    return std::ranges::binary_search(keys_, value.constant);
  }
  /// With an id or without.
  bool has_any() const { return has_any_; }

 private:
  std::vector<decltype(Specialization::constant)> keys_;
  bool has_any_ = false;
};

/// Puts `label` in front of the message of a failure, of any kind or of one.
template <class Work>
void with_label(const std::string& label, Work work, std::optional<ErrorKind> only = {}) {
  try {
    work();
  } catch (const Failure& failure) {
    const ErrorKind kind = failure.error().kind;
    if (label.empty() || kind != only.value_or(kind)) throw;
    fail(kind, label, ": ", failure.what());
  }
}

/// Turns calls and variables into the plain values that an early step must see, and runs `then`.
void inline_and_promote(Module& module, const Options& options, List<std::string> then = {}) {
  std::vector<std::string> names = {"shrink-callees", "inline",   "localize", "split",
                                    "promote",        "simplify", "dead-code"};
  names.insert(names.end(), then.begin(), then.end());
  run_named_passes(module, options, names);
}

class PipelineCompiler {
 public:
  PipelineCompiler(std::span<Module> modules, PipelineOptions options)
      : modules_(modules),
        options_(std::move(options)),
        shared_(std::exchange(options_.optimizer.specializations, {})),
        is_taken_(shared_.size()),
        freezes_(std::exchange(options_.optimizer.freeze_specialization, false)) {
    options_.stages.resize(modules.size());
  }

  Compiled run() {
    locate_uniforms();
    for (size_t i = 0; i < modules_.size(); ++i) {
      with_label(options_.stages[i].label, [&] { begin_stage(modules_[i], options_.stages[i]); });
    }
    if (options_.link && options_.state) run_early_custom_passes();
    const LoweredState lowered = options_.state ? lower(*options_.state) : LoweredState();
    place_remaining_values();
    Compiled compiled = options_.link ? link_stages(modules_, options_) : finish_apart();
    compiled.lowered = lowered;
    // Lowering dropped those that it could, but only the linker has removed the code it left dead.
    if (options_.link && lowered.changed_stages != 0) {
      for (Module& module : modules_) transform::drop_stale_capabilities(ir_of(module));
    }
    return compiled;
  }

 private:
  /// A name that one stage knows stands for bytes that all of them see.
  void locate_uniforms() {
    Options& options = options_.optimizer;
    if (options.uniforms.empty()) return;
    std::vector<const ir::Module*> modules;
    for (const Module& module : modules_) modules.push_back(&ir_of(module));
    options.uniforms = bake::locate(modules, options.uniforms, options.ignore_missing).ranges();
    // The linker would bake them after lowering has moved their buffers.
    const bool may_move = options_.link && options_.state && !options_.state->bindings.empty();
    if (options.guard_uniforms || may_move) early_uniforms_ = std::exchange(options.uniforms, {});
  }

  /// Floats are left to the linker, which knows which stages must stay exact.
  Options exact_options() const {
    Options options = options_.optimizer;
    options.exact = true;
    options.prune_unused = false;
    return options;
  }

  void bake_early(Module& module) const {
    Options options = exact_options();
    options.uniforms = early_uniforms_;
    inline_and_promote(module, options, {"hoist", "bake", "simplify", "dead-code"});
  }

  /// The optimiser's options for steps that come before lowering.
  Options keeping_names() const {
    Options options = options_.optimizer;
    if (options_.state) options.strip_debug = false;
    return options;
  }

  /// The shared values that `constants` has, and then those of `own`, as the last one counts.
  Specializations take_values(const DeclaredConstants& constants, const Specializations& own) {
    Specializations values;
    for (size_t i = 0; i < shared_.size(); ++i) {
      if (!constants.has(shared_[i])) continue;
      values.push_back(shared_[i]);
      is_taken_[i] = true;
    }
    for (const Specialization& value : own) {
      if (constants.has(value)) values.push_back(value);
    }
    return values;
  }

  /// The optimiser takes an index that it finds to be out of range for undefined, so it must meet
  /// the clamps. Lowering cannot rely on these: custom passes add indices later, and it is also
  /// called alone. So it clamps again, and a clamp of a clamp folds away.
  void clamp_first(Module& module) const {
    if (options_.state && options_.state->robust_buffer_access &&
        options_.optimizer.level != Level::None && !ir::is_kernel(ir_of(module))) {
      transform::clamp_indices(ir_of(module));
    }
  }

  void begin_stage(Module& module, const StageOptions& stage) {
    const DeclaredConstants constants(ir_of(module));
    Options options = keeping_names();
    options.specializations = take_values(constants, stage.specializations);
    options.freeze_specialization = freezes_ && constants.has_any();
    // Otherwise the schedule specialises, so that Level::Size can compare with what was read.
    if (options_.link || !stage.passes.empty() || !early_uniforms_.empty()) {
      if (!options.specializations.empty() || options.freeze_specialization)
        Runner(module, options)("specialize");
      run_named_passes(module, options, stage.passes);
      options.specializations.clear();
      options.freeze_specialization = false;
    }
    clamp_first(module);
    if (!early_uniforms_.empty()) bake_early(module);
    if (!options_.link) return optimize_module(module, options);
    if (options_.state) fold_constants(module);
  }

  void fold_constants(Module& module) const {
    if (options_.optimizer.level == Level::None) return;
    run_named_passes(module, exact_options(), {{"simplify", "dead-code"}});
  }

  /// Those that are `Last` are left to the linker, as nothing may rebuild what they take apart.
  void run_early_custom_passes() {
    using enum CustomPass::Place;
    Options& options = options_.optimizer;
    if (options.custom_passes.empty()) return;
    const Options named = keeping_names();
    for (Module& module : modules_) {
      if (options.exact) ir_of(module).features |= ir::Feature::ExactFloats;
      Runner(module, named)(First);
      if (options.level != Level::None) inline_and_promote(module, exact_options());
      Runner(module, named)(Middle);
    }
    // One that is disabled stays, so that its name is still known.
    std::erase_if(options.custom_passes, [&](const CustomPass& pass) {
      return pass.place != Last && std::ranges::count(options.disabled_passes, pass.name) == 0;
    });
  }

  LoweredState lower(const PipelineState& state) const {
    for (const Module& module : modules_) {
      if (is_kernel(ir_of(module))) unsupported("pipeline state, for an OpenCL kernel");
    }
    Options options = keeping_names();
    // The linker is about to optimise every stage.
    if (options_.link) {
      options.level = Level::None;
      options.discard = Discard::AsWritten;
    }
    LoweredState lowered;
    with_label(
        options_.state_label, [&] { lowered = lower_stages(modules_, state, options); },
        ErrorKind::InvalidOption);
    return lowered;
  }

  /// A value that no stage took is for a constant that lowering added, or else is a mistake.
  void place_remaining_values() {
    Options options = options_.optimizer;
    for (size_t i = 0; i < shared_.size(); ++i) {
      if (!is_taken_[i]) options.specializations.push_back(shared_[i]);
    }
    if (options.specializations.empty() || modules_.empty()) return;
    shared_ = options.specializations;
    is_taken_.assign(shared_.size(), false);
    for (Module& module : modules_) {
      options.specializations = take_values(DeclaredConstants(ir_of(module)), {});
      if (options.specializations.empty()) continue;
      Runner(module, options)("specialize");
      fold_constants(module);
    }
    const auto missing = std::find(is_taken_.begin(), is_taken_.end(), false);
    if (missing == is_taken_.end() || options.ignore_missing) return;
    transform::reject_missing(shared_[static_cast<size_t>(missing - is_taken_.begin())]);
  }

  Compiled finish_apart() const {
    const Options& options = options_.optimizer;
    std::vector<Module*> stages;
    for (Module& module : modules_) {
      stages.push_back(&module);
      if (!options_.state || !options.strip_debug) continue;
      Runner run(module, options);
      run("strip-debug");
      if (options.level != Level::None) run("dead-code");
    }
    if (!options_.preamble) return {};
    return {.preamble = run_preamble(stages, *options_.preamble, options)};
  }

  std::span<Module> modules_;
  /// Its optimiser specialises nothing: that is in the members below.
  PipelineOptions options_;
  Specializations shared_;
  std::vector<bool> is_taken_;
  bool freezes_;
  /// The uniforms, if they are baked or guarded before all else. The optimiser then has none.
  std::vector<UniformValue> early_uniforms_;
};

}  // namespace

Compiled compile_stages(std::span<Module> modules, PipelineOptions options) {
  return PipelineCompiler(modules, std::move(options)).run();
}

}  // namespace sinter::pipeline
