/* Passes of your own: docs/custom-passes.md.
 *
 * After a mistake or sinter_fail, the editor's functions do nothing and return 0, and the call that
 * ran the pass returns the error. */
#ifndef SINTER_C_PASS_H
#define SINTER_C_PASS_H

#include "sinter/c/basics.h"

/* NOLINTBEGIN: the checks are for C++ */
#ifdef __cplusplus
extern "C" {
#endif

/* An instruction, a type or a constant. 0 is none. It means nothing once the pass has ended. */
typedef uint32_t SinterValue;

/* It builds in front of the instruction that is being visited. */
typedef struct SinterEditor SinterEditor;

enum {
  /* Once calls are inlined and variables are values, and before most optimisation. */
  SINTER_PLACE_MIDDLE,
  /* Before any optimisation, but after specialisation. */
  SINTER_PLACE_FIRST,
  /* After all optimisation but a last tidying. */
  SINTER_PLACE_LAST
};

typedef struct SinterPass {
  size_t struct_size;
  const char* name;
  uint32_t place; /* SINTER_PLACE_ */
  /* Called for each instruction of each function, in order, but for branches and phis. */
  void (*visit)(void* user, SinterEditor* editor, SinterValue instruction);
  void* user;
} SinterPass;

/* As SPIR-V has it, but with the ids apart from the other words. Its arrays last for the visit. */
typedef struct SinterInstruction {
  /* Op. 0 for a function's parameter or a phi. */
  uint32_t opcode;
  /* For an OpExtInst of GLSL.std.450, its number there. The set is then no operand. */
  uint32_t glsl_opcode;
  SinterValue type;
  const SinterValue* operands;
  size_t operand_count;
  const uint32_t* literals;
  size_t literal_count;
} SinterInstruction;

SINTER_API SinterInstruction sinter_inspect(SinterEditor* editor, SinterValue value);
/* The first parameter of a Decoration, or 0 if it has none. */
SINTER_API SinterOptional sinter_find_decoration(SinterEditor* editor, SinterValue value,
                                                 uint32_t decoration);

/* Returns a value equal to the instruction, which is folded or found where it can be. It may be a
 * type or a constant too. */
SINTER_API SinterValue sinter_build(SinterEditor* editor, const SinterInstruction* instruction);
/* A scalar or vector of 32-bit numbers or of booleans. `kind` is SINTER_TYPE_BOOL to _FLOAT. */
SINTER_API SinterValue sinter_build_type(SinterEditor* editor, uint32_t kind, uint32_t lanes);
/* A scalar or vector that has `number` in every lane. */
SINTER_API SinterValue sinter_build_constant(SinterEditor* editor, SinterValue type, double number);

/* The else arm is optional, and so are the two results. */
SINTER_API void sinter_begin_if(SinterEditor* editor, SinterValue condition);
SINTER_API void sinter_begin_else(SinterEditor* editor, SinterValue then_result);
SINTER_API SinterValue sinter_end_if(SinterEditor* editor, SinterValue else_result);

/* `variables` go in as the initial values, and come out as those of the current trip. */
SINTER_API void sinter_begin_loop(SinterEditor* editor, SinterValue* variables, size_t count);
SINTER_API void sinter_break_if(SinterEditor* editor, SinterValue condition);
/* They go in as the values for the next trip, and come out as those of the trip that broke. */
SINTER_API void sinter_end_loop(SinterEditor* editor, SinterValue* variables, size_t count);

/* Between four 32-bit lanes and the bits of a VkFormat, as the channels of the UINT `view_format`.
 * If that is 0, it is the one of the same size that has the widest channels. */
SINTER_API SinterValue sinter_encode(SinterEditor* editor, uint32_t format, uint32_t view_format,
                                     SinterValue color);
SINTER_API SinterValue sinter_decode(SinterEditor* editor, uint32_t format, uint32_t view_format,
                                     SinterValue bits);

/* The VkShaderStageFlagBits of the module. It and the functions that follow, up to sinter_replace,
 * need a module with one entry point, of a graphics or compute stage. */
SINTER_API uint32_t sinter_stage(SinterEditor* editor);
/* Whether the outputs are final at the instruction that is being visited: a return from the entry
 * point or, in a geometry stage, an emit. */
SINTER_API bool sinter_is_exit(SinterEditor* editor);

/* Each of these gives a pointer: to what the module has there if that is alike, and otherwise to a
 * new declaration. Anything else in the way is a mistake. `name` may be NULL. */

/* 32-bit scalars or vectors, in an array where there is one for each vertex. */
SINTER_API SinterValue sinter_declare_input(SinterEditor* editor, uint32_t location,
                                            SinterValue type, const char* name, bool flat);
SINTER_API SinterValue sinter_declare_output(SinterEditor* editor, uint32_t location,
                                             SinterValue type, const char* name);
/* A StorageClass, Input or Output, and a BuiltIn. */
SINTER_API SinterValue sinter_declare_built_in(SinterEditor* editor, uint32_t storage_class,
                                               uint32_t built_in, SinterValue type);
/* A 32-bit scalar or vector at `offset` bytes, in a block that the module may have already. That of
 * a storage buffer may also be a run-time array of them. */
SINTER_API SinterValue sinter_declare_push_constant(SinterEditor* editor, uint32_t offset,
                                                    SinterValue type, const char* name);
SINTER_API SinterValue sinter_declare_uniform(SinterEditor* editor, uint32_t set, uint32_t binding,
                                              uint32_t offset, SinterValue type, const char* name);
SINTER_API SinterValue sinter_declare_storage(SinterEditor* editor, uint32_t set, uint32_t binding,
                                              uint32_t offset, SinterValue type, const char* name);
/* An image, a sampler or a sampled image, or an array of them. */
SINTER_API SinterValue sinter_declare_binding(SinterEditor* editor, uint32_t set, uint32_t binding,
                                              SinterValue type, const char* name);
/* Likewise a scalar specialisation constant, but this gives its value. */
SINTER_API SinterValue sinter_declare_constant(SinterEditor* editor, uint32_t id, SinterValue type,
                                               double default_value, const char* name);

/* Once the visit ends, `value` stands for the instruction. 0 removes one that has no result. */
SINTER_API void sinter_replace(SinterEditor* editor, SinterValue value);
/* Declares a Capability and, unless it is NULL, an extension. */
SINTER_API void sinter_require(SinterEditor* editor, uint32_t capability, const char* extension);
SINTER_API void sinter_fail(SinterEditor* editor, const char* message);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
