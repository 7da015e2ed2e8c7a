/* Linking: docs/linking.md. */
#ifndef SINTER_C_LINK_H
#define SINTER_C_LINK_H

#include "sinter/c/preamble.h"
#include "sinter/c/state.h"

/* NOLINTBEGIN: the checks are for C++ */
#ifdef __cplusplus
extern "C" {
#endif

typedef struct SinterLayoutBinding {
  uint32_t set;
  uint32_t binding;
  /* VkShaderStageFlags. */
  uint32_t stage_flags;
} SinterLayoutBinding;

/* As VkPushConstantRange. */
typedef struct SinterPushConstantRange {
  uint32_t stage_flags;
  uint32_t offset;
  uint32_t size;
} SinterPushConstantRange;

typedef struct SinterLinkOptions {
  size_t struct_size;
  /* For each stage. */
  const SinterOptions* optimizer;
  /* The pipeline's layout. A uniform read moves only to a stage that it allows. */
  bool all_stages_read_all;
  const SinterLayoutBinding* bindings;
  size_t binding_count;
  const SinterPushConstantRange* push_constant_ranges;
  size_t push_constant_range_count;
  /* Varyings that cover one of these Locations stay as they are. */
  const uint32_t* keep;
  size_t keep_count;
  /* The varyings that remain keep their Location and Component. */
  bool no_pack;
  /* What messages call each module, such as its file's name. */
  const char* const* labels;
  size_t label_count;
  /* Hoist as well, so that a varying that is the same for the whole draw may go into the block. */
  const SinterPreambleOptions* preamble;
} SinterLinkOptions;

enum {
  SINTER_FATE_REMOVED,
  SINTER_FATE_CONSTANT,
  SINTER_FATE_MOVED_TO_CONSUMER,
  SINTER_FATE_MOVED_TO_PRODUCER,
  SINTER_FATE_MERGED,
  SINTER_FATE_PACKED,
  SINTER_FATE_KEPT
};

typedef struct SinterVaryingSlot {
  uint32_t location;
  uint32_t component;
} SinterVaryingSlot;

/* Consecutive components of one output, which met the same fate. */
typedef struct SinterVarying {
  const char* name;
  /* NULL for the result of code that was moved to the producer. */
  const SinterVaryingSlot* from;
  uint32_t components;
  uint32_t fate; /* SINTER_FATE_ */
  /* NULL if it is gone. */
  const SinterVaryingSlot* to;
  bool made_flat;
  /* Why it was kept. */
  const char* reason;
} SinterVarying;

typedef struct SinterLinkedInterface {
  /* VkShaderStageFlagBits. */
  uint32_t producer;
  uint32_t consumer;
  uint32_t locations_before;
  uint32_t locations_after;
  const SinterVarying* const* varyings;
  size_t varying_count;
} SinterLinkedInterface;

typedef struct SinterLinked {
  const SinterLinkedInterface* const* interfaces;
  size_t interface_count;
  const SinterPreamble* preamble;
  /* All zero unless sinter_compile was given state. */
  const SinterLoweredState* lowered;
} SinterLinked;

/* Optimises consecutive stages of one pipeline, given in any order, which from then on work only
 * with each other. `linked` may be NULL unless a preamble is asked for. */
SINTER_API const SinterError* sinter_link(SinterModule* const* stages, size_t count,
                                          const SinterLinkOptions* options,
                                          const SinterLinked** linked);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
