/* Values for specialisation constants and for uniforms: docs/uniforms.md. */
#ifndef SINTER_C_VALUES_H
#define SINTER_C_VALUES_H

#include "sinter/c/module.h"

/* NOLINTBEGIN: the checks are for C++ */
#ifdef __cplusplus
extern "C" {
#endif

enum {
  /* `natural` has the constant's bytes as VkSpecializationInfo holds them, zero-extended. */
  SINTER_NUMBER_BITS,
  /* The rest must fit the constant's type: an integer may set a float, and 0 or 1 a boolean. */
  SINTER_NUMBER_BOOLEAN,
  SINTER_NUMBER_INTEGER,
  SINTER_NUMBER_NATURAL,
  SINTER_NUMBER_REAL
};

typedef struct SinterSpecialization {
  /* The constant's SpecId, unless it is given by `name`. */
  uint32_t id;
  const char* name;
  uint32_t kind; /* SINTER_NUMBER_ */
  union {
    uint64_t natural;
    int64_t integer;
    double real;
    bool boolean;
  } value;
} SinterSpecialization;

typedef struct SinterNumber {
  uint32_t kind; /* SINTER_NUMBER_ */
  union {
    uint64_t natural;
    int64_t integer;
    double real;
    bool boolean;
  } value;
} SinterNumber;

/* A byte of a uniform buffer, or of the push constants. */
typedef struct SinterUniformPlace {
  /* If so, the next three are passed over. */
  bool push_constants;
  uint32_t set;
  uint32_t binding;
  /* In an array of buffers. */
  uint32_t element;
  uint32_t offset;
} SinterUniformPlace;

/* What one uniform, or one range of bytes, holds. Give `numbers` or `bytes`. */
typedef struct SinterUniformValue {
  /* Such as "gamma", "params.gamma" or "lights[2].color.x"; or a place, spelt as "0:1+16",
   * "0:1[2]+16" or "push+16". If it is NULL or "", `place` counts. */
  const char* name;
  SinterUniformPlace place;
  /* Every scalar of the uniform, in the order of declaration, and a matrix by columns. At a
   * `place`, the uniform is the one that starts there and has this many. */
  const SinterNumber* numbers;
  size_t number_count;
  /* As they lie in the buffer. At a `place`, they may cover any range of its first MiB. */
  const void* bytes;
  size_t byte_count;
} SinterUniformValue;

typedef struct SinterUniformValues {
  const SinterUniformValue* values;
  size_t count;
} SinterUniformValues;

/* Turns values into the places and bytes that they stand for in the stages of one pipeline. */
SINTER_API const SinterError* sinter_locate_uniforms(const SinterModule* const* stages,
                                                     size_t stage_count,
                                                     const SinterUniformValue* values,
                                                     size_t value_count, bool ignore_missing,
                                                     const SinterUniformValues** located);

/* A uniform that a module reads, and what depends on it. The figures are estimates. */
typedef struct SinterUniformUse {
  /* As SinterUniformValue takes it: its place, spelt out, if the module has no names. */
  const char* name;
  SinterUniformPlace place;
  /* A scalar, a vector or a matrix; or an array that is read whole, or by an index that varies. */
  uint32_t bytes;
  /* How many of each it decides, alone or with other uniforms. */
  uint32_t loops;
  uint32_t branches;
  /* The arithmetic in those, and that which takes it or what uniforms make of it, in additions. */
  uint32_t work;
} SinterUniformUse;

typedef struct SinterUniformUses {
  const SinterUniformUse* const* uses;
  size_t count;
} SinterUniformUses;

/* Lists the uniforms that the code reads, those most worth baking first. Optimise the module first,
 * as values are not followed through variables or calls. */
SINTER_API const SinterError* sinter_rank_uniforms(const SinterModule* module,
                                                   const SinterUniformUses** uses);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
