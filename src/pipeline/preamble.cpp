#include "pipeline/preamble.hpp"

#include <utility>

#include "ir/kernels.hpp"
#include "pipeline/runner.hpp"
#include "preamble/cpu/program.hpp"
#include "preamble/hoister.hpp"
#include "preamble/loops.hpp"
#include "support/failure.hpp"

namespace sinter::pipeline {
namespace {

/// Hoisting takes no input away: the stage before still writes it.
void run_with_inputs(Module& stage, const Options& optimizer, List<std::string_view> passes) {
  ir::Module& ir = ir_of(stage);
  const ir::Features features = ir.features;
  ir.features |= ir::Feature::FixedInputs;
  Runner(stage, optimizer).all(passes);
  ir.features = features;
}

bool unroll(Module& stage, const Options& optimizer) {
  if (optimizer.level != Level::Speed || !Runner(stage, optimizer).allows({"unroll"}) ||
      !preamble::ask_to_unroll(ir_of(stage))) {
    return false;
  }
  run_with_inputs(
      stage, optimizer,
      {"unroll-hinted", "simplify", "dead-code", "split", "promote", "simplify", "dead-code"});
  return true;
}

/// Returns whether the stage now reads the block.
bool hoist_from(preamble::Hoister& hoister, size_t index, Module& stage, const Options& optimizer) {
  Stopwatch watch(optimizer);
  const bool has_hoisted = hoister.hoist_from(index, !optimizer.strip_debug);
  watch.report("preamble", stage);
  run_with_inputs(stage, optimizer, {"dead-code"});
  if (has_hoisted && optimizer.level != Level::None) {
    run_with_inputs(
        stage, optimizer,
        {"simplify", "dead-code", "trim-lanes", "simplify", "dead-code", "narrow-loads"});
  }
  return has_hoisted;
}

bool runs_on_cpu(const ir::Module& shader, const PreambleOptions& options) {
  try {
    preamble::cpu::compile(shader);
    return true;
  } catch (const Failure& failure) {
    if (options.for_cpu) fail(ErrorKind::Internal, failure.what());
    return false;
  }
}

}  // namespace

std::optional<Hoisted> run_preamble(std::span<Module* const> stages, const PreambleOptions& options,
                                    const Options& optimizer, const Varyings& varyings) {
  if (options.max_bytes > kMaxPreambleBytes) {
    fail(ErrorKind::InvalidOption, "a preamble may have at most ", kMaxPreambleBytes, " bytes");
  }
  std::vector<ir::Module*> modules;
  for (Module* stage : stages) {
    modules.push_back(&ir_of(*stage));
    if (is_kernel(*modules.back())) unsupported("a preamble, for an OpenCL kernel");
    if (preamble::has_preamble(*modules.back())) {
      fail(ErrorKind::InvalidOption, "the shader has a preamble already; start from the original");
    }
  }
  std::vector<preamble::Donor> described = preamble::describe_donors(modules, optimizer.exact);
  bool has_unrolled = false;
  for (size_t i = 0; i < stages.size(); ++i) {
    if (described[i].entry && described[i].may_round) has_unrolled |= unroll(*stages[i], optimizer);
  }
  if (has_unrolled) described = preamble::describe_donors(modules, optimizer.exact);
  if (varyings.find_feeds) described.back().feeds = varyings.find_feeds();

  auto shader = std::make_unique_for_overwrite<SinterModule>();
  shader->avoid = optimizer.avoid;
  ir::Module& ir = shader->ir;
  preamble::Hoister hoister(std::move(described), options, ir);
  std::vector<ir::Module*> readers = {&ir};
  for (const size_t i : hoister.order()) {
    if (hoist_from(hoister, i, *stages[i], optimizer)) readers.push_back(modules[i]);
    if (i + 1 == stages.size() && varyings.prune) varyings.prune();
  }
  if (hoister.layout().empty()) return std::nullopt;

  hoister.store_block();
  const Options thorough = {.strip_debug = optimizer.strip_debug,
                            .prune_unused = true,
                            .verify_each = optimizer.verify_each};
  Runner run(ir, thorough);
  run("dead-code");
  std::vector<Preamble::Read> reads = hoister.settle_reads();
  run.all({"simplify", "merge-branches", "simplify", "dead-code"});

  preamble::Summary summary = {.layout = hoister.layout(),
                               .stage_flags = hoister.stage_flags(),
                               .storage_binding = hoister.storage_binding(),
                               .reads = std::move(reads),
                               .runs_on_cpu = runs_on_cpu(ir, options)};
  for (const ir::Duty& duty : preamble::list_duties(summary, options)) {
    for (ir::Module* reader : readers) ir::add_duty(*reader, duty);
  }
  return Hoisted{std::move(summary), std::move(shader)};
}

}  // namespace sinter::pipeline
