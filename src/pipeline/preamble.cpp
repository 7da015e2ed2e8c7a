#include "pipeline/preamble.hpp"

#include <utility>

#include "pipeline/module.hpp"
#include "pipeline/schedule.hpp"
#include "preamble/duties.hpp"
#include "preamble/hoister.hpp"
#include "support/failure.hpp"

namespace sinter::pipeline {
namespace {

/// Hoisting takes no input away: the stage before still writes it.
void tidy(Module& stage, const Options& optimizer, bool has_hoisted) {
  ir::Module& ir = ir_of(stage);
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
    modules.push_back(&ir_of(*stage));
    if (preamble::has_preamble(*modules.back())) {
      fail(ErrorKind::InvalidOption, "the shader has a preamble already; start from the original");
    }
    revisions.push_back(modules.back()->revision());
  }
  std::vector<preamble::Stage> described = preamble::describe_stages(modules, optimizer.exact);
  if (!described.empty()) described.back().feeds = std::move(varyings.feeds);

  Module shader = parse_module(preamble::kEmptyShader);
  Module scratch = parse_module(preamble::kEmptyShader);
  ir::Module& ir = ir_of(shader);
  preamble::Hoister hoister(std::move(described), options, ir, ir_of(scratch));
  std::vector<ir::Module*> readers = {&ir};
  for (const size_t i : hoister.order()) {
    Stopwatch watch(optimizer);
    const bool has_hoisted = hoister.hoist_from(i, !optimizer.strip_debug);
    if (has_hoisted) watch.report("preamble", *stages[i]);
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
  run_passes(ir, shader, thorough, {"dead-code"});
  std::vector<Preamble::Read> reads = hoister.settle_reads();
  run_passes(ir, shader, thorough, {"simplify", "merge-branches", "simplify", "dead-code"});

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

}  // namespace sinter::pipeline
