/* Reflection. Specialisation constants count at their defaults, and a missing name is "". */
#ifndef SINTER_C_REFLECTION_H
#define SINTER_C_REFLECTION_H

#include "sinter/c/duty.h"
#include "sinter/c/module.h"

/* NOLINTBEGIN: the checks are for C++ */
#ifdef __cplusplus
extern "C" {
#endif

/* Where a stage's input or output, or a member of one, is found. */
typedef struct SinterSlot {
  SinterOptional location;
  uint32_t component;
  uint32_t index;
  /* BuiltIn. */
  SinterOptional built_in;
  SinterOptional xfb_buffer;
  SinterOptional xfb_stride;
  SinterOptional xfb_offset;
} SinterSlot;

/* A `type` or an `element` is an index into SinterReflection's `types`. */
typedef struct SinterMember {
  const char* name;
  uint32_t type;
  uint32_t offset;
  uint32_t matrix_stride;
  bool row_major;
  const SinterSlot* slot;
} SinterMember;

enum {
  SINTER_TYPE_BOOL,
  SINTER_TYPE_INT,
  SINTER_TYPE_UINT,
  SINTER_TYPE_FLOAT,
  SINTER_TYPE_VECTOR,
  SINTER_TYPE_MATRIX,
  SINTER_TYPE_ARRAY,
  SINTER_TYPE_STRUCT,
  SINTER_TYPE_POINTER,
  SINTER_TYPE_OTHER
};

typedef struct SinterType {
  uint32_t kind; /* SINTER_TYPE_ */
  /* Of a number. */
  uint32_t bits;
  /* Of a vector, a matrix or an array. The length is 0 where it is not known. */
  uint32_t element;
  uint32_t length;
  uint32_t stride;
  /* Of a struct. */
  const char* name;
  bool block;
  const SinterMember* const* members;
  size_t member_count;
} SinterType;

enum {
  SINTER_BINDING_SAMPLER,
  SINTER_BINDING_COMBINED_IMAGE_SAMPLER,
  SINTER_BINDING_SAMPLED_IMAGE,
  SINTER_BINDING_STORAGE_IMAGE,
  SINTER_BINDING_UNIFORM_TEXEL_BUFFER,
  SINTER_BINDING_STORAGE_TEXEL_BUFFER,
  SINTER_BINDING_UNIFORM_BUFFER,
  SINTER_BINDING_STORAGE_BUFFER,
  SINTER_BINDING_INPUT_ATTACHMENT,
  SINTER_BINDING_ACCELERATION_STRUCTURE,
  SINTER_BINDING_OTHER
};

typedef struct SinterImage {
  /* Dim and ImageFormat. */
  uint32_t dim;
  uint32_t image_format;
  bool arrayed;
  bool multisampled;
} SinterImage;

typedef struct SinterBinding {
  const char* name;
  uint32_t set;
  uint32_t binding;
  uint32_t kind; /* SINTER_BINDING_ */
  /* The number of descriptors: 0 for a run-time array. */
  uint32_t count;
  /* A buffer's block, or the scalar type of an image's texels. */
  uint32_t type;
  const SinterImage* image;
  SinterOptional input_attachment_index;
  bool compares_depth;
} SinterBinding;

/* An input or output. Each member of a block of built-ins is listed as a variable of its own. */
typedef struct SinterVariable {
  const char* name;
  /* Without the outer array, where there is one value for each vertex or primitive. */
  uint32_t type;
  const SinterSlot* slot;
  bool patch;
  bool used;
} SinterVariable;

typedef struct SinterExecutionMode {
  uint32_t execution_mode;
  const uint32_t* operands;
  size_t operand_count;
} SinterExecutionMode;

enum {
  SINTER_ARGUMENT_VALUE,
  SINTER_ARGUMENT_GLOBAL,
  SINTER_ARGUMENT_CONSTANT,
  SINTER_ARGUMENT_LOCAL,
  SINTER_ARGUMENT_IMAGE,
  SINTER_ARGUMENT_SAMPLER,
  SINTER_ARGUMENT_OTHER
};

/* Of an OpenCL kernel. */
typedef struct SinterArgument {
  const char* name;
  uint32_t kind; /* SINTER_ARGUMENT_ */
  /* Of the value, or of what is pointed to. */
  uint32_t type;
  /* Of an image or a pipe. */
  SinterOptional access_qualifier;
} SinterArgument;

typedef struct SinterEntryPoint {
  const char* name;
  uint32_t execution_model;
  const SinterExecutionMode* const* modes;
  size_t mode_count;
  uint32_t workgroup_size[3];
  const SinterVariable* const* inputs;
  size_t input_count;
  const SinterVariable* const* outputs;
  size_t output_count;
  /* Indices of the bindings, and the type of the push constants, that its code refers to. */
  const uint32_t* bindings;
  size_t binding_count;
  SinterOptional push_constants;
  bool demotes;
  bool terminates;
  bool reads_destination;
  bool runs_per_sample;
  const SinterArgument* const* arguments;
  size_t argument_count;
} SinterEntryPoint;

typedef struct SinterSpecConstant {
  const char* name;
  uint32_t id;
  uint32_t type;
  /* Its bits. */
  uint64_t default_value;
  /* Whether the length of an array or the size of the workgroup depends on it. */
  bool sets_size;
} SinterSpecConstant;

typedef struct SinterCapability {
  uint32_t capability;
  const char* name;
} SinterCapability;

typedef struct SinterReflection {
  const SinterCapability* const* capabilities;
  size_t capability_count;
  const SinterEntryPoint* const* entry_points;
  size_t entry_point_count;
  const SinterBinding* const* bindings;
  size_t binding_count;
  const SinterSpecConstant* const* spec_constants;
  size_t spec_constant_count;
  const SinterType* const* types;
  size_t type_count;
  const SinterDuty* const* duties;
  size_t duty_count;
} SinterReflection;

SINTER_API const SinterError* sinter_reflect(const SinterModule* module,
                                             const SinterReflection** reflection);
/* SPIR-V's names, such as "FragCoord" and "Fragment", or "" for an unknown value. */
SINTER_API const char* sinter_built_in_name(uint32_t built_in);
SINTER_API const char* sinter_execution_model_name(uint32_t execution_model);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
