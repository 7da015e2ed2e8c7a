// The definitions for pipeline.hpp.
#pragma once

#include "sinter/detail/convert.hpp"

namespace sinter {
namespace detail {

SINTER_TWINS(StageOptions, SinterStageOptions) {
  SINTER_SAME(label);
  copy(cpp.specializations, c.specializations, c.specialization_count);
  copy(cpp.passes, c.passes, c.pass_count);
}

SINTER_TWINS(PipelineOptions, SinterPipelineOptions) {
  SINTER_SAME(state, state_label, link, preamble);
  copy(cpp.stages, c.stages, c.stage_count);
  pair_linking(copy, cpp, c);
}

}  // namespace detail

inline Result<CompiledPipeline> compile(std::span<Module> stages, const PipelineOptions& options) {
  detail::ToC call(stages);
  const SinterCompiled* twin = nullptr;
  const SinterError* error = sinter_compile(call.handles(), stages.size(),
                                            call.twin<SinterPipelineOptions>(options), &twin);
  if (error != nullptr) return detail::take_error(error);
  const detail::Freed<SinterCompiled> owner(twin);
  Result<std::optional<Preamble>> hoisted = detail::take_preamble(twin->preamble);
  if (!hoisted) return hoisted.error();
  CompiledPipeline compiled = {{}, detail::interfaces_of(*twin), *std::move(hoisted)};
  detail::FromC()(compiled.lowered, twin->lowered);
  return compiled;
}

}  // namespace sinter
