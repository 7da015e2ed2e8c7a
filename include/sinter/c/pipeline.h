/* A whole pipeline in one call. */
#ifndef SINTER_C_PIPELINE_H
#define SINTER_C_PIPELINE_H

#include "sinter/c/link.h"

/* NOLINTBEGIN: the checks are for C++ */
#ifdef __cplusplus
extern "C" {
#endif

typedef struct SinterStageOptions {
  size_t struct_size;
  /* What messages call the module, such as its file's name. */
  const char* label;
  /* As in the stage's VkSpecializationInfo: a value for a constant that it lacks is passed over.
   * These win over the values that all stages share. */
  const SinterSpecialization* specializations;
  size_t specialization_count;
  /* To run once it is specialised and before any other step, named as for sinter_run_passes. */
  const char* const* passes;
  size_t pass_count;
} SinterStageOptions;

typedef struct SinterPipelineOptions {
  size_t struct_size;
  /* For every stage. Each of its `specializations` goes to the stages that have the constant, and
   * it is an error if none has, unless `ignore_missing` is set. */
  const SinterOptions* optimizer;
  /* In the order of the modules. There may be fewer, and any may be NULL. */
  const SinterStageOptions* const* stages;
  size_t stage_count;
  /* State to lower, and what messages call it. */
  const SinterState* state;
  const char* state_label;
  /* Link the stages. What follows, up to `no_pack`, is for this, and is as in SinterLinkOptions. */
  bool link;
  bool all_stages_read_all;
  const SinterLayoutBinding* bindings;
  size_t binding_count;
  const SinterPushConstantRange* push_constant_ranges;
  size_t push_constant_range_count;
  const uint32_t* keep;
  size_t keep_count;
  bool no_pack;
  /* Hoist a preamble, which the stages share. */
  const SinterPreambleOptions* preamble;
} SinterPipelineOptions;

typedef SinterLinked SinterCompiled;

/* Specialises, optimises, lowers, links and hoists one shader, or the stages of one pipeline in any
 * order. `compiled` may be NULL unless a preamble is asked for. */
SINTER_API const SinterError* sinter_compile(SinterModule* const* stages, size_t count,
                                             const SinterPipelineOptions* options,
                                             const SinterCompiled** compiled);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
