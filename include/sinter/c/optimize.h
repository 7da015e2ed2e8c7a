/* Optimising and specialising. */
#ifndef SINTER_C_OPTIMIZE_H
#define SINTER_C_OPTIMIZE_H

#include "sinter/c/pass.h"
#include "sinter/c/values.h"

/* NOLINTBEGIN: the checks are for C++ */
#ifdef __cplusplus
extern "C" {
#endif

enum {
  SINTER_LEVEL_SPEED,
  /* Debug info aside, the output is no larger than the input, unless another option needs that. */
  SINTER_LEVEL_SIZE,
  SINTER_LEVEL_NONE
};

/* What OpKill means. */
enum { SINTER_DISCARD_AS_WRITTEN, SINTER_DISCARD_DEMOTE, SINTER_DISCARD_TERMINATE };

/* Valid forms that some drivers and translators get wrong. */
enum {
  /* An OpSwitch with no case but its default. */
  SINTER_AVOID_DEFAULT_SWITCH = 1,
  /* An OpUndef, or an undefined lane of a shuffle. */
  SINTER_AVOID_UNDEF = 2,
  /* An OpPhi or an OpSelect of a struct or an array. */
  SINTER_AVOID_STRUCT_PHI = 4,
  /* An integer operation on types that differ in signedness, from each other or from it. */
  SINTER_AVOID_MIXED_SIGN = 8
};

/* One step of a schedule that has just run. A pass may be scheduled more than once. */
typedef struct SinterPassReport {
  const char* name;
  uint64_t nanoseconds;
  bool changed;
} SinterPassReport;

typedef struct SinterOptions {
  size_t struct_size;
  uint32_t level; /* SINTER_LEVEL_ */
  /* Drop names, source text, lines and debug records. */
  bool strip_debug;
  /* Drop unused bindings, specialisation constants and inputs. Outputs always stay. */
  bool prune_unused;
  /* Make no rewrite that could change a float result. */
  bool exact;
  uint32_t discard; /* SINTER_DISCARD_ */
  /* Constants to freeze. The last value for a constant counts. */
  const SinterSpecialization* specializations;
  size_t specialization_count;
  /* Freeze all the others at their defaults. */
  bool freeze_specialization;
  const SinterPass* const* custom_passes;
  size_t custom_pass_count;

  /* The rest are for finding faults. This checks the IR after each pass, and names the culprit. */
  bool verify_each;
  const char* const* disabled_passes;
  size_t disabled_pass_count;
  /* Stop after this many calls of `after_pass` would have been made. */
  SinterOptional pass_limit;
  void (*after_pass)(void* user, const SinterPassReport* report, const SinterModule* module);
  /* Told of each rewrite rule that fires. The name lasts for ever, but releases differ. */
  void (*after_rule)(void* user, const char* name);
  void* user;

  /* Pass over a value for a constant or a uniform that the module lacks, rather than fail. */
  bool ignore_missing;

  /* Uniforms to bake: the shader is then right only while they hold these values. The last value
   * for a byte counts. */
  const SinterUniformValue* uniforms;
  size_t uniform_count;
  /* Keep the general code too, and choose when the shader runs, so that any values are right. */
  bool guard_uniforms;

  /* SINTER_AVOID_ bits. From now on, the module and its copies are written without those forms. */
  uint64_t avoid;

  /* For reading: accept a shader that lacks merge instructions, or has any other control flow. */
  bool structurize;
} SinterOptions;

/* As sinter_module_read, with those of `options` that are for reading. */
SINTER_API const SinterError* sinter_module_read_with(const void* spirv, size_t bytes,
                                                      const SinterOptions* options,
                                                      SinterModule** module);

/* NULL is the default SinterOptions. Of the single steps, only this and sinter_link specialise,
 * bake and run custom passes. */
SINTER_API const SinterError* sinter_optimize(SinterModule* module, const SinterOptions* options);
/* Runs these passes alone, in this order. A name may be that of a custom pass. */
SINTER_API const SinterError* sinter_run_passes(SinterModule* module, const char* const* names,
                                                size_t count, const SinterOptions* options);
/* NULL past the last. */
SINTER_API const char* sinter_pass_name(size_t index);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
