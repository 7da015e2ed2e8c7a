/* The state that changes where descriptors are: docs/bindings.md describes each member. */
#ifndef SINTER_C_BINDINGS_H
#define SINTER_C_BINDINGS_H

#include "sinter/c/basics.h"

/* NOLINTBEGIN: the checks are for C++ */

/* The image at `set` and `binding`, and a sampler, become one combined image sampler. */
typedef struct SinterCombinedSampler {
  uint32_t set;
  uint32_t binding;
  SinterOptional sampler_set;
  uint32_t sampler_binding;
  SinterOptional new_binding;
  /* The length of the sampler's array, if it is one. */
  uint32_t sampler_count;
} SinterCombinedSampler;

/* A combined image sampler whose image stays, and whose sampler gets a binding of its own. */
typedef struct SinterSplitSampler {
  uint32_t set;
  uint32_t binding;
  SinterOptional sampler_set;
  uint32_t sampler_binding;
} SinterSplitSampler;

/* An array, or a struct of resources, whose descriptors get consecutive bindings. */
typedef struct SinterFlattenedArray {
  uint32_t set;
  uint32_t binding;
  SinterOptional new_binding;
  /* The length of an array that has no fixed one. */
  uint32_t descriptor_count;
} SinterFlattenedArray;

/* Without a `binding`, the whole set moves. */
typedef struct SinterRemapping {
  uint32_t set;
  SinterOptional binding;
  SinterOptional new_set;
  SinterOptional new_binding;
} SinterRemapping;

/* NOLINTEND */

#endif
