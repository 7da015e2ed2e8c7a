/* Hoisting uniform work into a preamble: docs/preambles.md. */
#ifndef SINTER_C_PREAMBLE_H
#define SINTER_C_PREAMBLE_H

#include "sinter/c/optimize.h"

/* NOLINTBEGIN: the checks are for C++ */
#ifdef __cplusplus
extern "C" {
#endif

typedef struct SinterPreambleOptions {
  size_t struct_size;
  /* Where the stages find the new block. None of them may declare this binding already. */
  uint32_t set;
  uint32_t binding;
  /* Up to 16,384. 0 stands for 1,024. */
  uint32_t max_bytes;
  /* Hoist nothing that reads an image or its size, so that the CPU can run the preamble. */
  bool for_cpu;
} SinterPreambleOptions;

enum { SINTER_WORD_FLOAT, SINTER_WORD_INT, SINTER_WORD_UINT, SINTER_WORD_BOOL };

enum {
  SINTER_SOURCE_PUSH_CONSTANTS,
  SINTER_SOURCE_UNIFORM_BUFFER,
  SINTER_SOURCE_STORAGE_BUFFER,
  /* Or a sampler, or a texel buffer. */
  SINTER_SOURCE_IMAGE
};

/* To run the shader, add VK_SHADER_STAGE_COMPUTE_BIT to the stage flags of each of these. */
typedef struct SinterPreambleRead {
  uint32_t kind; /* SINTER_SOURCE_ */
  uint32_t set;
  uint32_t binding;
  /* It reads nothing outside the `bytes` that start at `offset`. Both are 0 for an image, and
   * `bytes` is 0 where a run-time array decides the end. */
  uint32_t offset;
  uint32_t bytes;
} SinterPreambleRead;

typedef struct SinterPreamble {
  /* A SINTER_WORD_ for each word of the block. */
  const uint32_t* layout;
  size_t word_count;
  /* VkShaderStageFlags of the stages that read the block, as a uniform buffer. */
  uint32_t stage_flags;
  /* The shader writes the block as a storage buffer, at this binding of the same set. */
  uint32_t storage_binding;
  const SinterPreambleRead* const* reads;
  size_t read_count;
  /* A compute shader, of which one workgroup fills the block. The caller destroys it. */
  SinterModule* shader;
  /* Whether sinter_evaluator_create takes that shader. */
  bool runs_on_cpu;
} SinterPreamble;

/* Hoists from an optimised shader, or from stages of one pipeline, which then share the preamble.
 * That is NULL if nothing is worth hoisting. */
SINTER_API const SinterError* sinter_hoist_preamble(SinterModule* const* stages, size_t count,
                                                    const SinterPreambleOptions* options,
                                                    const SinterOptions* optimizer,
                                                    const SinterPreamble** preamble);

/* Runs a preamble on the CPU. */
typedef struct SinterEvaluator SinterEvaluator;

/* What the draw will see at one binding, from the start of the descriptor's range. */
typedef struct SinterBuffer {
  uint32_t set;
  uint32_t binding;
  const void* data;
  size_t bytes;
} SinterBuffer;

SINTER_API const SinterError* sinter_evaluator_create(const SinterModule* shader,
                                                      SinterEvaluator** evaluator);
SINTER_API uint32_t sinter_evaluator_block_bytes(const SinterEvaluator* evaluator);
/* Fills `block`. It is an error if that is too short, or if the preamble reads a fixed offset that
 * is not given; an index past the end reads zero. */
SINTER_API const SinterError* sinter_evaluate(const SinterEvaluator* evaluator,
                                              const SinterBuffer* buffers, size_t buffer_count,
                                              const void* push_constants,
                                              size_t push_constant_bytes, void* block,
                                              size_t block_bytes);
/* Takes NULL too. */
SINTER_API void sinter_evaluator_destroy(SinterEvaluator* evaluator);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
