/* Sinter's C API, in C99. sinter.hpp is a C++ header over it, and docs/library.md is the guide.
 *
 * Errors. A function that can fail returns NULL, or else an error to pass to sinter_free. It then
 * sets its results to NULL, and the modules that it was to change can only be destroyed.
 *
 * Memory. Each result that is const is freed by sinter_free, with all that it points to. Sinter
 * keeps no pointer that it is given once the call has returned.
 *
 * Growth. A struct that starts with `struct_size` may gain members, whose default is zero, so start
 * it as `SinterOptions options = {sizeof options};`. So may one that Sinter returns a pointer to,
 * so reach it only through that pointer. No other struct ever changes.
 *
 * Threads. There is no mutable global state. Threads may work on different objects at once, and may
 * share one among calls that take it as const.
 *
 * A uint32_t whose comment names an enumeration of Vulkan or SPIR-V, or a prefix of this header's,
 * holds those values. Later releases may add more.
 */
#ifndef SINTER_SINTER_H
#define SINTER_SINTER_H

/* NOLINTBEGIN: the checks are for C++ */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define SINTER_API __attribute__((visibility("default")))
#else
#define SINTER_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Basics ***************************************************************************************/

/* Such as "0.1.0". */
SINTER_API const char* sinter_version(void);

enum {
  /* The input is malformed, or past a documented limit. */
  SINTER_ERROR_INVALID_INPUT,
  /* The input may be valid, but uses something that Sinter cannot handle. Use it unchanged. */
  SINTER_ERROR_UNSUPPORTED,
  SINTER_ERROR_INVALID_OPTION,
  /* A fault in Sinter, or memory ran out. */
  SINTER_ERROR_INTERNAL
};

typedef struct SinterError {
  uint32_t kind; /* SINTER_ERROR_ */
  /* One line that names the cause. */
  const char* message;
} SinterError;

/* Takes NULL too. */
SINTER_API void sinter_free(const void* result);

typedef struct SinterOptional {
  bool has_value;
  uint32_t value;
} SinterOptional;

/* Modules **************************************************************************************/

/* A shader module in Sinter's IR. */
typedef struct SinterModule SinterModule;

typedef struct SinterBinary {
  const uint32_t* words;
  size_t word_count;
} SinterBinary;

typedef struct SinterText {
  /* It ends in a zero byte, which `length` does not count. */
  const char* text;
  size_t length;
} SinterText;

/* Reads up to 64 MiB of SPIR-V, of either byte order and any alignment. */
SINTER_API const SinterError* sinter_module_read(const void* spirv, size_t bytes,
                                                 SinterModule** module);
/* Reads the text that sinter_module_print gives. */
SINTER_API const SinterError* sinter_module_parse(const char* text, size_t length,
                                                  SinterModule** module);
/* For variants: read and optimise a shader once, and then copy it on any number of threads. */
SINTER_API const SinterError* sinter_module_copy(const SinterModule* module, SinterModule** copy);
/* Not const: exits that SPIR-V cannot spell are first rewritten in place. */
SINTER_API const SinterError* sinter_module_write(SinterModule* module,
                                                  const SinterBinary** binary);
SINTER_API const SinterError* sinter_module_print(const SinterModule* module,
                                                  const SinterText** text);
/* Takes NULL too. */
SINTER_API void sinter_module_destroy(SinterModule* module);

/* Removes every other entry point, as linking and lowering require. If there is none of this name
 * and ExecutionModel, the module is as it was. */
SINTER_API const SinterError* sinter_select_entry_point(SinterModule* module, const char* name,
                                                        uint32_t execution_model);

/* Optimising and specialising ******************************************************************/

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

/* Baking uniforms: docs/uniforms.md */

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

/* One step of a schedule that has just run. A pass may be scheduled more than once. */
typedef struct SinterPassReport {
  const char* name;
  uint64_t nanoseconds;
  bool changed;
} SinterPassReport;

typedef struct SinterPass SinterPass;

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
} SinterOptions;

/* NULL is the default SinterOptions. Of the single steps, only this and sinter_link specialise,
 * bake and run custom passes. */
SINTER_API const SinterError* sinter_optimize(SinterModule* module, const SinterOptions* options);
/* Runs these passes alone, in this order. A name may be that of a custom pass. */
SINTER_API const SinterError* sinter_run_passes(SinterModule* module, const char* const* names,
                                                size_t count, const SinterOptions* options);
/* NULL past the last. */
SINTER_API const char* sinter_pass_name(size_t index);

/* Lowering fixed-function state: docs/state.md and docs/raster-state.md describe each member ****/

enum {
  SINTER_FROM_LITERAL,
  SINTER_FROM_SPECIALIZATION_CONSTANT,
  SINTER_FROM_PUSH_CONSTANT,
  SINTER_FROM_UNIFORM_BUFFER
};

/* Where the shader finds one or more consecutive 32-bit floats. */
typedef struct SinterFloats {
  size_t struct_size;
  uint32_t from; /* SINTER_FROM_ */
  /* The literals, or the defaults of the specialisation constants. Missing ones are 0. */
  const float* values;
  size_t value_count;
  uint32_t constant_id;
  uint32_t set;
  uint32_t binding;
  uint32_t offset;
} SinterFloats;

enum { SINTER_READ_INPUT_ATTACHMENT, SINTER_READ_STORAGE_IMAGE, SINTER_READ_SAMPLED_COPY };

typedef struct SinterDestination {
  size_t struct_size;
  uint32_t read; /* SINTER_READ_ */
  uint32_t set;
  uint32_t binding;
  SinterOptional input_attachment_index;
} SinterDestination;

typedef struct SinterAttachment {
  size_t struct_size;
  /* VkFormat. */
  uint32_t format;
  uint32_t view_format;
  bool padding_alpha;
  /* As in VkPipelineColorBlendAttachmentState, so a mask of 0 writes nothing. */
  bool blend_enable;
  uint32_t src_color_blend_factor;
  uint32_t dst_color_blend_factor;
  uint32_t color_blend_op;
  uint32_t src_alpha_blend_factor;
  uint32_t dst_alpha_blend_factor;
  uint32_t alpha_blend_op;
  uint32_t color_write_mask;
  const SinterDestination* destination;
} SinterAttachment;

typedef struct SinterAlphaTest {
  /* VkCompareOp, in which 0 is NEVER. */
  uint32_t compare_op;
  const SinterFloats* reference;
} SinterAlphaTest;

typedef struct SinterPointSize {
  const SinterFloats* size;
  const SinterFloats* min;
  const SinterFloats* max;
} SinterPointSize;

typedef struct SinterTwoSidedColor {
  uint32_t front_location;
  uint32_t back_location;
} SinterTwoSidedColor;

typedef struct SinterVertexAttribute {
  uint32_t location;
  /* VkFormat. */
  uint32_t format;
  uint32_t view_format;
} SinterVertexAttribute;

#define SINTER_MAX_ATTACHMENTS 8

/* Whatever is NULL is off, or is left to the device. */
typedef struct SinterState {
  size_t struct_size;
  const SinterAttachment* attachments[SINTER_MAX_ATTACHMENTS];
  const bool* color_write_enables;
  size_t color_write_enable_count;
  bool logic_op_enable;
  /* VkLogicOp. */
  uint32_t logic_op;
  const SinterFloats* blend_constants;
  bool clamp_blend_factors;
  bool src_premultiplied;
  bool dst_premultiplied;
  /* VkBlendOverlapEXT. */
  uint32_t blend_overlap;
  /* VkSampleCountFlagBits. 0 counts as 1. */
  uint32_t rasterization_samples;
  bool sample_shading_enable;
  bool alpha_to_coverage_enable;
  bool alpha_to_one_enable;
  bool alpha_to_one_all_colors;
  const SinterAlphaTest* alpha_test;
  bool broadcast_color;
  bool clamp_fragment_color;

  SinterOptional clip_enable_mask;
  const SinterFloats* clip_planes;
  const char* clip_vertex;
  SinterOptional clip_vertex_location;
  bool clip_as_varyings;
  SinterOptional clip_location;
  bool negative_one_to_one;
  const SinterFloats* flip_y;
  bool pixel_center_integer;
  const SinterPointSize* point_size;
  const uint32_t* point_sprite_locations;
  size_t point_sprite_location_count;
  const uint32_t* clamp_color_locations;
  size_t clamp_color_location_count;
  const uint32_t* flat_shading_locations;
  size_t flat_shading_location_count;
  const SinterTwoSidedColor* two_sided_colors;
  size_t two_sided_color_count;

  const SinterVertexAttribute* vertex_attributes;
  size_t vertex_attribute_count;
} SinterState;

typedef struct SinterLoweredAttachment {
  /* The VkColorComponentFlags to give the device, which is to neither blend nor use a logic op. */
  uint32_t color_write_mask;
  /* If not, the destination needs no descriptor. */
  bool uses_destination;
  bool reads_destination;
  SinterOptional input_attachment_index;
} SinterLoweredAttachment;

/* What a program needs in order to set up the pipeline. Reflection has all the duties. */
typedef struct SinterLoweredState {
  const SinterLoweredAttachment* attachments[SINTER_MAX_ATTACHMENTS];
  /* VkShaderStageFlags. */
  uint32_t changed_stages;
} SinterLoweredState;

/* Compiles `state` into stages of one pipeline, given in any order. It optimises only what it adds.
 * To link as well, lower first. `lowered` may be NULL. */
SINTER_API const SinterError* sinter_lower(SinterModule* const* stages, size_t count,
                                           const SinterState* state, const SinterOptions* options,
                                           const SinterLoweredState** lowered);

/* The VkFormat of a name such as "R8G8B8A8_UNORM", or 0 if Sinter cannot convert it. Vulkan lacks
 * the 32-bit UNORM, SNORM and scaled formats, which get values of Sinter's own. */
SINTER_API uint32_t sinter_find_format(const char* name);
/* NULL past the last. */
SINTER_API const char* sinter_format_name(size_t index);

/* Hoisting uniform work into a preamble: docs/preambles.md **************************************/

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

/* Linking: docs/linking.md *********************************************************************/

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

/* A whole pipeline in one call *****************************************************************/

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

/* Reflection. Specialisation constants count at their defaults, and a missing name is "" *********/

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

enum { SINTER_DUTY_DESCRIPTOR, SINTER_DUTY_DATA, SINTER_DUTY_FEATURE, SINTER_DUTY_STATE };

/* What a duty asks for, and which of its members then have values. */
enum {
  /* A note from a later release, which has only its words. */
  SINTER_TOPIC_OTHER,
  /* Bind `attachment` at `set` and `binding`, as the input attachment `input_attachment_index`. */
  SINTER_TOPIC_INPUT_ATTACHMENT,
  /* Bind there a storage image that stands for `attachment`, and that the shader reads. */
  SINTER_TOPIC_STORAGE_DESTINATION,
  /* The same, but the shader only writes it. */
  SINTER_TOPIC_STORAGE_TARGET,
  /* Bind there a copy of `attachment`, made before primitives that overlap. */
  SINTER_TOPIC_SAMPLED_COPY,
  /* Bind there a uniform buffer, for `stage_flags`. */
  SINTER_TOPIC_UNIFORM_BUFFER,
  /* Bind there the preamble's block, as a uniform buffer of `bytes`, for `stage_flags`. */
  SINTER_TOPIC_PREAMBLE_BLOCK,
  /* Bind there the same bytes, as a storage buffer for the compute stage. */
  SINTER_TOPIC_PREAMBLE_STORAGE,
  /* Let the compute stage read that binding, or without one the push constants, from any `offset`
   * and for any `bytes`. */
  SINTER_TOPIC_PREAMBLE_READ,
  /* Fill the block first, by a dispatch of the preamble or on the CPU. */
  SINTER_TOPIC_RUN_PREAMBLE,
  /* The same, but the CPU cannot. */
  SINTER_TOPIC_DISPATCH_PREAMBLE,
  /* The block has `words` from `offset` on. */
  SINTER_TOPIC_PREAMBLE_WORDS,
  /* Supply `count` floats of the state `name`, from any `first`: as constants from `constant_id`
   * on, or for `stage_flags` at `offset` in that binding, or without one in the push constants. */
  SINTER_TOPIC_FLOATS,
  /* Enable the device feature `name`. */
  SINTER_TOPIC_FEATURE,
  /* Enable rasterisation-order attachment access, or put barriers between primitives. */
  SINTER_TOPIC_ORDERED_ACCESS,
  /* Set the state `name`, of any `attachment`, to VK_FALSE. */
  SINTER_TOPIC_SWITCH_OFF,
  /* Switch the logic op off, although attachments that were not lowered lose it. */
  SINTER_TOPIC_LOGIC_OP_OFF_FOR_ALL,
  /* Give `attachment` the `color_write_mask`. */
  SINTER_TOPIC_WRITE_MASK,
  /* Give `attachment`, or the vertex attribute at `location`, the format `name`. */
  SINTER_TOPIC_FORMAT,
  SINTER_TOPIC_NO_DEPTH_STENCIL_TESTS,
  SINTER_TOPIC_NO_DEPTH_STENCIL_WRITES,
  /* Have a fragment stage, lowered with the same clipping. */
  SINTER_TOPIC_CLIP_FRAGMENTS,
  SINTER_TOPIC_FLIP_FRONT_FACE,
  /* Mirror viewports and scissors about the middle of the framebuffer. */
  SINTER_TOPIC_MIRROR_VIEWPORTS
};

/* Something that the application must do, because state or a preamble was compiled in. */
typedef struct SinterDuty {
  uint32_t kind; /* SINTER_DUTY_ */
  /* The rest, in words. */
  const char* subject;
  const char* action;
  uint32_t topic; /* SINTER_TOPIC_ */
  /* Vulkan's name of a feature or of state, a key of a state file, or one for sinter_find_format.
   */
  const char* name;
  SinterOptional set;
  SinterOptional binding;
  SinterOptional attachment;
  SinterOptional input_attachment_index;
  SinterOptional location;
  SinterOptional constant_id;
  SinterOptional offset;
  SinterOptional bytes;
  SinterOptional first;
  SinterOptional count;
  /* VkShaderStageFlags and VkColorComponentFlags. */
  SinterOptional stage_flags;
  SinterOptional color_write_mask;
  const uint32_t* words; /* SINTER_WORD_ */
  size_t word_count;
} SinterDuty;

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
/* As `sinter info --json` spells a SINTER_TOPIC_, such as "inputAttachment". */
SINTER_API const char* sinter_topic_name(uint32_t topic);

/* Passes of your own: docs/custom-passes.md ****************************************************
 *
 * After a mistake or sinter_fail, the editor's functions do nothing and return 0, and the call that
 * ran the pass returns the error. */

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

struct SinterPass {
  size_t struct_size;
  const char* name;
  uint32_t place; /* SINTER_PLACE_ */
  /* Called for each instruction of each function, in order, but for branches and phis. */
  void (*visit)(void* user, SinterEditor* editor, SinterValue instruction);
  void* user;
};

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
