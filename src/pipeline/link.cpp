// Optimises each stage, sweeps the boundaries first to last and back, and packs them. Constants
// travel forward through any number of stages in the first sweep, and deadness back in the second.

#include "pipeline/link.hpp"

#include <algorithm>

#include "ir/decorations.hpp"
#include "ir/verifier.hpp"
#include "link/steps.hpp"
#include "pipeline/module.hpp"
#include "pipeline/preamble.hpp"
#include "pipeline/schedule.hpp"
#include "support/failure.hpp"

namespace sinter::pipeline {
namespace {

using linker::Boundary;
using rewrite::Stage;

bool declares(const ir::Module& module, const Specialization& request) {
  const auto* name = std::get_if<std::string>(&request.constant);
  for (const ir::Value value : module.insts(ir::Section::Globals)) {
    const auto id = ir::find_decoration(module, value, grammar::Decoration::SpecId);
    if (id && (name != nullptr ? ir::name_of(module, value) == *name
                               : id->front() == std::get<uint32_t>(request.constant))) {
      return true;
    }
  }
  return false;
}

class PipelineLinker {
 public:
  PipelineLinker(std::span<Module> modules, const LinkOptions& options)
      : modules_(modules), options_(options), optimizer_(options.optimizer) {
    for (size_t i = 0; i < modules.size(); ++i) {
      stages_.emplace_back(ir_of(modules[i]), i < options.labels.size()
                                                  ? options.labels[i]
                                                  : "module " + std::to_string(i + 1));
    }
    rewrite::order_stages(stages_);
    specialize();
    for (size_t i = 1; i < stages_.size(); ++i) {
      Boundary& boundary = boundaries_.emplace_back(stages_[i - 1], stages_[i]);
      linker::check_match(boundary);
      linker::split_captured_blocks(boundary);
      boundary.pin_ports(options.keep);
    }
  }

  LinkedWithPreamble run(const PreambleOptions* wanted) {
    optimize_stages();
    sweep();
    LinkedWithPreamble linked;
    if (wanted != nullptr) linked.preamble = hoist(*wanted);
    for (Boundary& boundary : boundaries_) {
      linker::Survey survey(boundary);
      step("pack", boundary, [&] {
        linker::assign_slots(survey, options_.pack);
        linker::vectorize(survey, !optimizer_.strip_debug);
      });
      linked.interfaces.push_back(linker::report(boundary));
    }
    for (Stage& stage : stages_) {
      if (!boundaries_.empty()) tidy(stage);
      if (stage.remove_abandoned_resources()) run_pass(stage, "dead-code");
      stage.module().features = stage.module().features.without(ir::Feature::FixedInputs);
    }
    return linked;
  }

 private:
  /// This comes first, as it may settle the size of a varying. A stage gets the values of its own
  /// constants, and those that no stage has, which it then reports.
  void specialize() {
    std::vector<std::vector<Specialization>> own_values(stages_.size());
    for (const Specialization& value : optimizer_.specializations) {
      const auto has_it = [&](const Stage& stage) { return declares(stage.module(), value); };
      const bool is_unknown = std::ranges::none_of(stages_, has_it);
      for (size_t i = 0; i < stages_.size(); ++i) {
        if (is_unknown || has_it(stages_[i])) own_values[i].push_back(value);
      }
    }
    for (size_t i = 0; i < stages_.size(); ++i) {
      optimizer_.specializations = std::move(own_values[i]);
      if (!optimizer_.specializations.empty() || optimizer_.freeze_specialization) {
        run_pass(stages_[i], "specialize");
      }
    }
    optimizer_.specializations.clear();
    optimizer_.freeze_specialization = false;
  }

  void optimize_stages() {
    // An invariant output must not depend on how the stages before it were optimised either.
    for (auto at = boundaries_.rbegin(); at != boundaries_.rend(); ++at) {
      if (at->consumer.kind() == ShaderStage::Fragment) continue;
      at->producer.module().features |= at->consumer.module().features & ir::Feature::ExactFloats;
    }
    for (Boundary& boundary : boundaries_) {
      step("route-outputs", boundary, [&] { linker::route_outputs(boundary); });
    }
    for (Stage& stage : stages_) {
      stage.module().features |= ir::Feature::FixedInputs;
      run_schedule(stage.module(), handle_of(stage), optimizer_);
      stage.note_idle_resources();
    }
  }

  void sweep() {
    std::vector<bool> is_untidy;
    for (Boundary& boundary : boundaries_) {
      step("split-varyings", boundary, [&] { is_untidy.push_back(linker::scalarize(boundary)); });
    }
    for (size_t i = 0; i < boundaries_.size(); ++i) {
      bool has_propagated = false;
      step("sweep-forward", boundaries_[i],
           [&] { has_propagated = linker::sweep_forward(boundaries_[i], options_.layout); });
      if (has_propagated || is_untidy[i]) tidy(boundaries_[i].consumer);
    }
    for (auto at = boundaries_.rbegin(); at != boundaries_.rend(); ++at) {
      step("sweep-backward", *at, [&] { linker::sweep_backward(*at, options_.layout); });
      if (&at->producer != &stages_.front() || at->producer.shares_outputs()) {
        run_pass(at->producer, "dead-code");
      }
    }
  }

  std::optional<Preamble> hoist(const PreambleOptions& wanted) {
    std::vector<Module*> modules;
    for (const Stage& stage : stages_) {
      tidy(stage);
      modules.push_back(&handle_of(stage));
    }
    return run_preamble(modules, wanted, optimizer_,
                        boundaries_.empty() ? Varyings() : varyings_across(boundaries_.back()));
  }

  Module& handle_of(const Stage& stage) const {
    return *std::ranges::find(modules_, &stage.module(),
                              [](Module& module) { return &ir_of(module); });
  }

  void run_pass(const Stage& stage, std::string_view name) const {
    run_passes(stage.module(), handle_of(stage), optimizer_, {name});
  }

  void tidy(const Stage& stage) const {
    if (optimizer_.level != Level::None) run_pass(stage, "simplify");
    run_pass(stage, "dead-code");
  }

  template <class Work>
  void step(std::string_view name, const Boundary& boundary, Work work) const {
    Stopwatch watch(optimizer_);
    work();
    if (optimizer_.verify_each) verify(boundary, name);
    if (!optimizer_.after_pass) return;
    watch.report(name, handle_of(boundary.producer));
    watch.report(name, handle_of(boundary.consumer));
  }

  static void verify(const Boundary& boundary, std::string_view step) {
    try {
      ir::verify(boundary.producer.module());
      ir::verify(boundary.consumer.module());
    } catch (const Failure& failure) {
      fail(ErrorKind::Internal, "the IR is broken after ", step, ": ", failure.what());
    }
  }

  std::span<Module> modules_;
  const LinkOptions& options_;
  Options optimizer_;
  std::vector<Stage> stages_;
  std::vector<Boundary> boundaries_;
};

}  // namespace

LinkedWithPreamble link_stages(std::span<Module> modules, const LinkOptions& options,
                               const PreambleOptions* preamble) {
  return PipelineLinker(modules, options).run(preamble);
}

}  // namespace sinter::pipeline
