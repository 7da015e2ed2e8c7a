// Optimises each stage, sweeps the boundaries first to last and back, and packs them. Constants
// travel forward through any number of stages in the first sweep, and deadness back in the second.

#include "pipeline/link.hpp"

#include <algorithm>

#include "link/steps.hpp"
#include "pipeline/schedule.hpp"

namespace sinter::pipeline {
namespace {

using linker::Boundary;
using stage::Stage;

class PipelineLinker {
 public:
  PipelineLinker(std::span<Module> modules, const PipelineOptions& options)
      : modules_(modules), options_(options), optimizer_(options.optimizer) {
    for (size_t i = 0; i < modules.size(); ++i) {
      const std::string& label = options.stages[i].label;
      stages_.emplace_back(ir_of(modules[i]),
                           label.empty() ? "module " + std::to_string(i + 1) : label);
    }
    stage::order_stages(stages_);
    for (size_t i = 1; i < stages_.size(); ++i) {
      Boundary& boundary = boundaries_.emplace_back(stages_[i - 1], stages_[i]);
      if (optimizer_.custom_passes.empty()) linker::check_match(boundary);
      linker::split_captured_blocks(boundary);
      boundary.pin_ports(options.keep);
    }
  }

  Compiled run() {
    optimize_stages();
    sweep();
    Compiled linked;
    if (options_.preamble) linked.preamble = hoist(*options_.preamble);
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
  void optimize_stages() {
    // An invariant output must not depend on how the stages before it were optimised either.
    for (auto at = boundaries_.rbegin(); at != boundaries_.rend(); ++at) {
      if (at->consumer.kind() == ShaderStage::Fragment) continue;
      at->producer.module().features |= at->consumer.module().features & ir::Feature::ExactFloats;
    }
    if (optimizer_.custom_passes.empty()) route_outputs();
    for (Stage& stage : stages_) {
      stage.module().features |= ir::Feature::FixedInputs;
      Runner run(handle_of(stage), optimizer_);
      run_schedule(run);
      stage.note_idle_resources();
    }
    if (optimizer_.custom_passes.empty()) return;
    // They may have declared varyings, and may load and store outputs anywhere.
    for (Boundary& boundary : boundaries_) {
      boundary.describe();
      linker::check_match(boundary);
      boundary.pin_ports(options_.keep);
    }
    route_outputs();
    if (optimizer_.level == Level::None) return;
    for (const Boundary& boundary : boundaries_) {
      Runner(handle_of(boundary.producer), optimizer_).all({"localize", "split", "promote"});
      tidy(boundary.producer);
    }
  }

  void route_outputs() {
    for (Boundary& boundary : boundaries_) {
      step("route-outputs", boundary, [&] { linker::route_outputs(boundary); });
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

  std::optional<Hoisted> hoist(const PreambleOptions& wanted) {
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
    Runner(handle_of(stage), optimizer_)(name);
  }

  void tidy(const Stage& stage) const {
    if (optimizer_.level != Level::None) run_pass(stage, "simplify");
    run_pass(stage, "dead-code");
  }

  template <class Work>
  void step(std::string_view name, const Boundary& boundary, Work work) const {
    Stopwatch watch(optimizer_);
    work();
    for (const Stage* stage : {&boundary.producer, &boundary.consumer}) {
      if (optimizer_.verify_each) verify_after(name, stage->module());
      watch.report(name, handle_of(*stage));
    }
  }

  std::span<Module> modules_;
  const PipelineOptions& options_;
  const Options& optimizer_;
  std::vector<Stage> stages_;
  std::vector<Boundary> boundaries_;
};

}  // namespace

Compiled link_stages(std::span<Module> modules, const PipelineOptions& options) {
  return PipelineLinker(modules, options).run();
}

}  // namespace sinter::pipeline
