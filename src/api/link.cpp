// sinter.h: linking and preambles.
#include "pipeline/link.hpp"

#include "api/boundary.hpp"
#include "pipeline/preamble.hpp"
#include "preamble/cpu/program.hpp"

using namespace sinter;
using namespace sinter::api;

struct SinterEvaluator {
  preamble::cpu::Program program;
};

namespace {

/// Comes last in making a result, as the caller then owns the shader.
void fill_preamble(detail::ToC& copy, Preamble& preamble, SinterPreamble& twin) {
  copy(preamble, twin);
  twin.runs_on_cpu = preamble.evaluator.has_value();
  twin.shader = preamble.shader.release();
}

void fill_linked(detail::ToC& copy, LinkedWithPreamble& linked, SinterLinked& twin) {
  copy(linked.interfaces, twin.interfaces, twin.interface_count);
  if (!linked.preamble) return;
  auto* const preamble = copy.allocate<SinterPreamble>(1);
  fill_preamble(copy, *linked.preamble, *preamble);
  twin.preamble = preamble;
}

}  // namespace

const SinterError* sinter_link(SinterModule* const* stages, size_t count,
                               const SinterLinkOptions* options, const SinterLinked** linked) {
  return guarded([&] {
    if (linked != nullptr) *linked = nullptr;
    auto copy = copy_in<LinkOptions>(options);
    const SinterLinkOptions whole =
        options != nullptr ? detail::FromC().completed(*options) : SinterLinkOptions();
    copy.optimizer = options_in(whole.optimizer);
    const auto preamble = copy_in<PreambleOptions>(whole.preamble);
    if (whole.preamble != nullptr) result(linked);
    LinkedWithPreamble report = pipeline::link_stages(
        Borrowed(stages, count).all(), copy, whole.preamble != nullptr ? &preamble : nullptr);
    if (linked != nullptr) *linked = hand_out<SinterLinked>(std::move(report), fill_linked);
  });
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
    std::optional<Preamble> hoisted = pipeline::run_preamble(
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
