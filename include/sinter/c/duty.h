/* What compiled-in state or a preamble asks of the application. */
#ifndef SINTER_C_DUTY_H
#define SINTER_C_DUTY_H

#include "sinter/c/basics.h"

/* NOLINTBEGIN: the checks are for C++ */
#ifdef __cplusplus
extern "C" {
#endif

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
  SINTER_TOPIC_MIRROR_VIEWPORTS,
  /* Supply the integer state `name`, as `count` bits from bit `first` of a 32-bit word: the
   * constant `constant_id`, or for `stage_flags` at `offset` in that binding, or in the push
   * constants. */
  SINTER_TOPIC_INTEGER,
  /* Give the blend factor or op `name` of `attachment` the `value`, and not the one in the state.
   */
  SINTER_TOPIC_BLEND_FACTOR,
  SINTER_TOPIC_BLEND_OP,
  /* Give the device its blend constants in the order `name`, such as "BGRA". */
  SINTER_TOPIC_BLEND_CONSTANT_ORDER,
  /* After any mirroring, move viewports and scissors by the transform `name`, such as "ROTATE_90".
   */
  SINTER_TOPIC_TURN_VIEWPORTS,
  /* Have a fragment stage, lowered with the same state `name`. */
  SINTER_TOPIC_LOWER_FRAGMENTS,
  /* Use VK_POLYGON_MODE_FILL. */
  SINTER_TOPIC_FILL_POLYGONS,
  /* Give the view at `set` and `binding` the identity for a swizzle. */
  SINTER_TOPIC_IDENTITY_SWIZZLE,
  /* Give the sampler there a bias of 0. */
  SINTER_TOPIC_NO_LOD_BIAS,
  /* Give it a transparent black border. */
  SINTER_TOPIC_BLACK_BORDER,
  /* Make it with no comparison, nearest filters and mipmaps, and no limits on the level. */
  SINTER_TOPIC_PLAIN_SAMPLER,
  /* Bind there, for `stage_flags`, a sampler like that of the state `name`, but with an opaque
   * white border. */
  SINTER_TOPIC_WHITE_BORDER_SAMPLER,
  /* Bind at `set` and `binding` what the shader expected at `source_set` and `source_binding`, or
   * only its element `first`. */
  SINTER_TOPIC_MOVED_DESCRIPTOR,
  /* The same for its image alone. With a `count`, element i takes the source's i / `count`. */
  SINTER_TOPIC_IMAGE_PART,
  /* The same for its sampler alone. With a `count`, element i takes the source's i % `count`. */
  SINTER_TOPIC_SAMPLER_PART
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
  SinterOptional value;
  SinterOptional source_set;
  SinterOptional source_binding;
} SinterDuty;

/* As `sinter info --json` spells a SINTER_TOPIC_, such as "inputAttachment". */
SINTER_API const char* sinter_topic_name(uint32_t topic);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
