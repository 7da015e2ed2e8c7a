// sinter.h: whole pipelines, linking and preambles.
#include "api/boundary.hpp"
#include "pipeline/compile.hpp"
#include "preamble/cpu/program.hpp"

using namespace sinter;
using namespace sinter::api;

struct SinterEvaluator {
  preamble::cpu::Program program;
};

namespace {

/// Comes last in making a result, as the caller then owns the shader.
void fill_preamble(detail::ToC& copy, pipeline::Hoisted& hoisted, SinterPreamble& twin) {
  detail::pair_preamble(copy, hoisted.summary, twin);
  twin.runs_on_cpu = hoisted.summary.runs_on_cpu;
  twin.shader = hoisted.shader.release();
}

void fill_compiled(detail::ToC& copy, pipeline::Compiled& compiled, SinterCompiled& twin) {
  copy(compiled.lowered, twin.lowered);
  copy(compiled.interfaces, twin.interfaces, twin.interface_count);
  if (!compiled.preamble) return;
  auto* const preamble = copy.allocate<SinterPreamble>(1);
  fill_preamble(copy, *compiled.preamble, *preamble);
  twin.preamble = preamble;
}

PipelineOptions options_for_linking(const SinterLinkOptions* twin) {
  auto given = copy_in<LinkOptions>(twin);
  PipelineOptions options = {.optimizer = std::move(given.optimizer),
                             .link = true,
                             .layout = std::move(given.layout),
                             .keep = std::move(given.keep),
                             .pack = given.pack};
  for (std::string& label : given.labels) options.stages.push_back({.label = std::move(label)});
  if (twin != nullptr)
    options.preamble =
        copy_in<std::optional<PreambleOptions>>(detail::FromC().completed(*twin).preamble);
  return options;
}

void compile_for_caller(SinterModule* const* stages, size_t count, PipelineOptions options,
                        const SinterCompiled** place) {
  check_options(options.optimizer);
  if (options.preamble) result(place);
  pipeline::Compiled compiled =
      pipeline::compile_stages(Borrowed(stages, count).all(), std::move(options));
  if (place != nullptr) *place = hand_out<SinterCompiled>(std::move(compiled), fill_compiled);
}

}  // namespace

const SinterError* sinter_compile(SinterModule* const* stages, size_t count,
                                  const SinterPipelineOptions* options,
                                  const SinterCompiled** compiled) {
  if (compiled != nullptr) *compiled = nullptr;
  return guarded([&] {
    auto copy = copy_in<PipelineOptions>(options);
    if (copy.stages.size() > count)
      fail(ErrorKind::InvalidOption, "there are options for more stages than modules");
    compile_for_caller(stages, count, std::move(copy), compiled);
  });
}

const SinterError* sinter_link(SinterModule* const* stages, size_t count,
                               const SinterLinkOptions* options, const SinterLinked** linked) {
  if (linked != nullptr) *linked = nullptr;
  return guarded([&] { compile_for_caller(stages, count, options_for_linking(options), linked); });
}

const SinterError* sinter_hoist_preamble(SinterModule* const* stages, size_t count,
                                         const SinterPreambleOptions* options,
                                         const SinterOptions* optimizer,
                                         const SinterPreamble** preamble) {
  return guarded([&] {
    const SinterPreamble*& made = result(preamble);
    Borrowed modules(stages, count);
    std::vector<Module*> pointers;
    for (Module& module : modules.all()) pointers.push_back(&module);
    std::optional<pipeline::Hoisted> hoisted = pipeline::run_preamble(
        pointers, copy_in<PreambleOptions>(&required(options, "options")), options_in(optimizer));
    if (hoisted) made = hand_out<SinterPreamble>(*std::move(hoisted), fill_preamble);
  });
}

const SinterError* sinter_evaluator_create(const SinterModule* shader,
                                           SinterEvaluator** evaluator) {
  return guarded([&] {
    SinterEvaluator*& made = result(evaluator);
    made = new SinterEvaluator{preamble::cpu::compile(required(shader, "shader").ir)};
  });
}

uint32_t sinter_evaluator_block_bytes(const SinterEvaluator* evaluator) {
  return evaluator != nullptr ? evaluator->program.block_bytes : 0;
}

const SinterError* sinter_evaluate(const SinterEvaluator* evaluator, const SinterBuffer* buffers,
                                   size_t buffer_count, const void* push_constants,
                                   size_t push_constant_bytes, void* block, size_t block_bytes) {
  return guarded([&] {
    std::vector<PreambleEvaluator::Buffer> copies;
    for (const SinterBuffer& buffer : array(buffers, buffer_count, "buffers")) {
      copies.push_back(
          {buffer.set, buffer.binding, bytes(buffer.data, buffer.bytes, "a buffer's data")});
    }
    preamble::cpu::run(required(evaluator, "evaluator").program, copies,
                       bytes(push_constants, push_constant_bytes, "push_constants"),
                       array(static_cast<std::byte*>(block), block_bytes, "block"));
  });
}

void sinter_evaluator_destroy(SinterEvaluator* evaluator) { delete evaluator; }
