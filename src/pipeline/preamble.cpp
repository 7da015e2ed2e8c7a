#include "pipeline/preamble.hpp"

#include <utility>

#include "ir/verifier.hpp"
#include "pipeline/guard.hpp"
#include "pipeline/module_impl.hpp"
#include "pipeline/schedule.hpp"
#include "preamble/cpu/program.hpp"
#include "preamble/duties.hpp"
#include "preamble/hoister.hpp"

namespace sinter {
namespace pipeline {
namespace {

Module empty_shader() {
  Result<Module> shader = Module::parse(preamble::kEmptyShader);
  if (!shader) fail(ErrorKind::Internal, shader.error().message);
  return *std::move(shader);
}

/// Hoisting takes no input away: the stage before still writes it.
void tidy(Module& stage, const Options& optimizer, bool has_hoisted) {
  ir::Module& ir = stage.impl().ir;
  const ir::Features features = ir.features;
  ir.features |= ir::Feature::FixedInputs;
  run_passes(ir, stage, optimizer, {"dead-code"});
  if (has_hoisted && optimizer.level != Level::None) {
    run_passes(ir, stage, optimizer,
               {"simplify", "dead-code", "trim-lanes", "simplify", "dead-code", "narrow-loads"});
  }
  ir.features = features;
}

}  // namespace

std::optional<Preamble> run_preamble(std::span<Module* const> stages,
                                     const PreambleOptions& options, const Options& optimizer,
                                     Varyings varyings) {
  if (options.max_bytes > kMaxPreambleBytes) {
    fail(ErrorKind::InvalidOption, "a preamble may have at most ", kMaxPreambleBytes, " bytes");
  }
  std::vector<ir::Module*> modules;
  std::vector<uint64_t> revisions;
  for (Module* stage : stages) {
    modules.push_back(&stage->impl().ir);
    revisions.push_back(modules.back()->revision());
  }
  std::vector<preamble::Stage> described = preamble::describe_stages(modules, optimizer.exact);
  if (!described.empty()) described.back().feeds = std::move(varyings.feeds);

  Module shader = empty_shader();
  Module scratch = empty_shader();
  ir::Module& ir = shader.impl().ir;
  preamble::Hoister hoister(std::move(described), options, ir, scratch.impl().ir);
  std::vector<ir::Module*> readers = {&ir};
  for (const size_t i : hoister.order()) {
    const bool has_hoisted = hoister.hoist_from(i, !optimizer.strip_debug);
    if (modules[i]->revision() != revisions[i]) tidy(*stages[i], optimizer, has_hoisted);
    if (!has_hoisted) continue;
    readers.push_back(modules[i]);
    if (i + 1 == stages.size() && varyings.prune) varyings.prune();
  }
  if (hoister.layout().empty()) return std::nullopt;

  hoister.store_block();
  const Options thorough = {.strip_debug = optimizer.strip_debug,
                            .prune_unused = true,
                            .verify_each = optimizer.verify_each};
  run_passes(ir, shader, thorough, {"simplify", "dead-code"});
  std::vector<Preamble::Read> reads = hoister.settle_reads();
  run_passes(ir, shader, thorough, {"merge-branches", "simplify", "dead-code"});

  Result<PreambleEvaluator> evaluator = PreambleEvaluator::create(shader);
  if (!evaluator && options.for_cpu) fail(ErrorKind::Internal, evaluator.error().message);
  Preamble result = {.layout = hoister.layout(),
                     .stage_flags = hoister.stage_flags(),
                     .storage_binding = hoister.storage_binding(),
                     .reads = std::move(reads),
                     .shader = std::move(shader)};
  if (evaluator) result.evaluator = *std::move(evaluator);
  for (const ir::Duty& duty : preamble::list_duties(result, options)) {
    for (ir::Module* reader : readers) ir::add_duty(*reader, duty);
  }
  return result;
}

}  // namespace pipeline

Result<std::optional<Preamble>> hoist_preamble(std::span<Module> stages,
                                               const PreambleOptions& options,
                                               const Options& optimizer) {
  return pipeline::guarded([&] {
    std::vector<Module*> modules;
    for (Module& stage : stages) modules.push_back(&stage);
    return pipeline::run_preamble(modules, options, optimizer);
  });
}

struct PreambleEvaluator::Impl {
  preamble::cpu::Program program;
};

Result<PreambleEvaluator> PreambleEvaluator::create(const Module& shader) {
  return pipeline::guarded([&] {
    return PreambleEvaluator(
        std::make_shared<const Impl>(Impl{preamble::cpu::compile(shader.impl().ir)}));
  });
}

std::uint32_t PreambleEvaluator::block_bytes() const { return impl_->program.block_bytes; }

Result<void> PreambleEvaluator::evaluate(std::span<const Buffer> buffers,
                                         std::span<const std::byte> push_constants,
                                         std::span<std::byte> block) const {
  return pipeline::guarded(
      [&] { preamble::cpu::run(impl_->program, buffers, push_constants, block); });
}

}  // namespace sinter
