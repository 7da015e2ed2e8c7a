// The definitions for preamble.hpp.
#pragma once

#include "sinter/detail/convert.hpp"

namespace sinter {
namespace detail {

/// 0 bytes in C stand for the default, so a byte, which holds nothing either, stands for 0.
SINTER_TWINS(PreambleOptions, SinterPreambleOptions) {
  SINTER_SAME(set, binding, for_cpu);
  if constexpr (kMakesC<decltype(copy)>) {
    c.max_bytes = std::max(cpp.max_bytes, 1U);
  } else if (c.max_bytes != 0) {
    cpp.max_bytes = c.max_bytes;
  }
}

SINTER_TWINS(Preamble::Read, SinterPreambleRead) { SINTER_SAME(kind, set, binding, offset, bytes); }

/// The shader changes hands apart, and the library has no evaluator to give.
void pair_preamble(auto& copy, auto& cpp, auto& c) {
  SINTER_SAME(stage_flags, storage_binding);
  copy(cpp.layout, c.layout, c.word_count);
  copy(cpp.reads, c.reads, c.read_count);
}

inline Result<std::optional<Preamble>> take_preamble(const SinterPreamble* twin) {
  if (twin == nullptr) return std::optional<Preamble>();
  Preamble preamble = {{}, 0, 0, {}, Module(twin->shader), {}};
  FromC copy;
  pair_preamble(copy, preamble, *twin);
  if (twin->runs_on_cpu) {
    Result<PreambleEvaluator> evaluator = PreambleEvaluator::create(preamble.shader);
    if (!evaluator) return evaluator.error();
    preamble.evaluator = *std::move(evaluator);
  }
  return std::optional(std::move(preamble));
}

}  // namespace detail

inline Result<PreambleEvaluator> PreambleEvaluator::create(const Module& shader) {
  SinterEvaluator* handle = nullptr;
  if (const SinterError* error = sinter_evaluator_create(shader.handle(), &handle))
    return detail::take_error(error);
  return PreambleEvaluator(handle);
}

inline std::uint32_t PreambleEvaluator::block_bytes() const {
  return sinter_evaluator_block_bytes(handle_.get());
}

inline Result<void> PreambleEvaluator::evaluate(std::span<const Buffer> buffers,
                                                std::span<const std::byte> push_constants,
                                                std::span<std::byte> block) const {
  std::vector<SinterBuffer> twins;
  twins.reserve(buffers.size());
  for (const auto& [set, binding, bytes] : buffers)
    twins.push_back({set, binding, bytes.data(), bytes.size()});
  return detail::take_status(sinter_evaluate(handle_.get(), twins.data(), twins.size(),
                                             push_constants.data(), push_constants.size(),
                                             block.data(), block.size()));
}

inline Result<std::optional<Preamble>> hoist_preamble(std::span<Module> stages,
                                                      const PreambleOptions& options,
                                                      const Options& optimizer) {
  detail::ToC call(stages);
  const SinterPreamble* preamble = nullptr;
  const SinterError* error = sinter_hoist_preamble(call.handles(), stages.size(),
                                                   call.twin<SinterPreambleOptions>(options),
                                                   call.twin<SinterOptions>(optimizer), &preamble);
  if (error != nullptr) return detail::take_error(error);
  const detail::Freed<SinterPreamble> owner(preamble);
  return detail::take_preamble(preamble);
}

inline Result<LinkedWithPreamble> link(std::span<Module> stages, const LinkOptions& options,
                                       const PreambleOptions& preamble) {
  const auto linked =
      detail::call_link(stages, options, detail::ToC().twin<SinterPreambleOptions>(preamble));
  if (!linked) return linked.error();
  Result<std::optional<Preamble>> hoisted = detail::take_preamble((*linked)->preamble);
  if (!hoisted) return hoisted.error();
  return LinkedWithPreamble{detail::interfaces_of(**linked), *std::move(hoisted)};
}

}  // namespace sinter
