// Programs that were built against a release rely on these numbers, so none may change. A member or
// an enumerator that is put anywhere but last moves one of them.
#include <cstddef>

#include "sinter/sinter.h"

// The last enumerator of each list.
static_assert(SINTER_ERROR_INTERNAL == 3);
static_assert(SINTER_LEVEL_NONE == 2);
static_assert(SINTER_DISCARD_TERMINATE == 2);
static_assert(SINTER_AVOID_MIXED_SIGN == 8);
static_assert(SINTER_NUMBER_REAL == 4);
static_assert(SINTER_FROM_UNIFORM_BUFFER == 3);
static_assert(SINTER_READ_SAMPLED_COPY == 2);
static_assert(SINTER_WORD_BOOL == 3);
static_assert(SINTER_SOURCE_IMAGE == 3);
static_assert(SINTER_FATE_KEPT == 6);
static_assert(SINTER_TYPE_OTHER == 9);
static_assert(SINTER_BINDING_OTHER == 10);
static_assert(SINTER_DUTY_STATE == 3);
static_assert(SINTER_TOPIC_MIRROR_VIEWPORTS == 23 && SINTER_TOPIC_SAMPLER_PART == 38);
static_assert(SINTER_ARGUMENT_OTHER == 6);
static_assert(SINTER_PLACE_LAST == 2);

#if defined(__LP64__)
// These never change.
static_assert(offsetof(SinterOptional, value) == 4 && sizeof(SinterOptional) == 8);
static_assert(offsetof(SinterSpecialization, value) == 24 && sizeof(SinterSpecialization) == 32);
static_assert(offsetof(SinterNumber, value) == 8 && sizeof(SinterNumber) == 16);
static_assert(offsetof(SinterUniformPlace, offset) == 16 && sizeof(SinterUniformPlace) == 20);
static_assert(offsetof(SinterUniformValue, byte_count) == 56 && sizeof(SinterUniformValue) == 64);
static_assert(offsetof(SinterAlphaTest, reference) == 8 && sizeof(SinterAlphaTest) == 16);
static_assert(offsetof(SinterPointSize, max) == 16 && sizeof(SinterPointSize) == 24);
static_assert(offsetof(SinterTwoSidedColor, back_location) == 4 &&
              sizeof(SinterTwoSidedColor) == 8);
static_assert(offsetof(SinterVertexAttribute, view_format) == 8 &&
              sizeof(SinterVertexAttribute) == 12);
static_assert(offsetof(SinterCombinedSampler, sampler_count) == 28 &&
              sizeof(SinterCombinedSampler) == 32);
static_assert(offsetof(SinterSplitSampler, sampler_binding) == 16 &&
              sizeof(SinterSplitSampler) == 20);
static_assert(offsetof(SinterFlattenedArray, descriptor_count) == 16 &&
              sizeof(SinterFlattenedArray) == 20);
static_assert(offsetof(SinterRemapping, new_binding) == 20 && sizeof(SinterRemapping) == 28);
static_assert(offsetof(SinterBuffer, bytes) == 16 && sizeof(SinterBuffer) == 24);
static_assert(offsetof(SinterLayoutBinding, stage_flags) == 8 && sizeof(SinterLayoutBinding) == 12);
static_assert(offsetof(SinterPushConstantRange, size) == 8 &&
              sizeof(SinterPushConstantRange) == 12);
static_assert(offsetof(SinterInstruction, literal_count) == 40 && sizeof(SinterInstruction) == 48);

// These may gain members after the one named.
static_assert(offsetof(SinterError, message) == 8);
static_assert(offsetof(SinterBinary, word_count) == 8);
static_assert(offsetof(SinterText, length) == 8);
static_assert(offsetof(SinterPassReport, changed) == 16);
static_assert(offsetof(SinterOptions, user) == 112 &&
              offsetof(SinterOptions, ignore_missing) == 120);
static_assert(offsetof(SinterOptions, avoid) == 152 && offsetof(SinterOptions, structurize) == 160);
static_assert(offsetof(SinterUniformValues, count) == 8 && offsetof(SinterUniformUses, count) == 8);
static_assert(offsetof(SinterUniformUse, work) == 40);
static_assert(offsetof(SinterFloats, offset) == 44);
static_assert(offsetof(SinterDestination, input_attachment_index) == 20);
static_assert(offsetof(SinterAttachment, destination) == 48);
static_assert(offsetof(SinterState, vertex_attribute_count) == 280);
static_assert(offsetof(SinterPreRotation, negative_viewport_height) == 32);
static_assert(offsetof(SinterDepthClamp, location) == 48);
static_assert(offsetof(SinterLoweredAttachment, input_attachment_index) == 8);
static_assert(offsetof(SinterLoweredState, changed_stages) == 64);
static_assert(offsetof(SinterPreambleOptions, for_cpu) == 20);
static_assert(offsetof(SinterPreambleRead, bytes) == 16);
static_assert(offsetof(SinterPreamble, runs_on_cpu) == 48);
static_assert(offsetof(SinterLinkOptions, preamble) == 96);
static_assert(offsetof(SinterVaryingSlot, component) == 4);
static_assert(offsetof(SinterVarying, reason) == 40);
static_assert(offsetof(SinterLinkedInterface, varying_count) == 24);
static_assert(offsetof(SinterLinked, preamble) == 16 && offsetof(SinterLinked, lowered) == 24);
static_assert(offsetof(SinterStageOptions, pass_count) == 40);
static_assert(offsetof(SinterPipelineOptions, preamble) == 112);
static_assert(offsetof(SinterSlot, xfb_offset) == 40);
static_assert(offsetof(SinterMember, slot) == 24);
static_assert(offsetof(SinterType, member_count) == 48);
static_assert(offsetof(SinterImage, multisampled) == 9);
static_assert(offsetof(SinterBinding, compares_depth) == 48);
static_assert(offsetof(SinterVariable, used) == 25);
static_assert(offsetof(SinterExecutionMode, operand_count) == 16);
static_assert(offsetof(SinterArgument, access_qualifier) == 16);
static_assert(offsetof(SinterEntryPoint, runs_per_sample) == 107 &&
              offsetof(SinterEntryPoint, argument_count) == 120);
static_assert(offsetof(SinterSpecConstant, sets_size) == 24);
static_assert(offsetof(SinterCapability, name) == 8);
static_assert(offsetof(SinterDuty, action) == 16 && offsetof(SinterDuty, word_count) == 144);
static_assert(offsetof(SinterReflection, duty_count) == 88);
static_assert(offsetof(SinterPass, user) == 32);
static_assert(offsetof(SinterInteger, bit_count) == 36);
static_assert(offsetof(SinterAttachment, dynamic_color_write_mask) == 136);
static_assert(offsetof(SinterBorderColor, binding) == 36);
static_assert(offsetof(SinterSampler, anisotropy_enable) == 96);
static_assert(offsetof(SinterState, remap_binding_count) == 448);
static_assert(offsetof(SinterLoweredAttachment, alpha_blend_op) == 36);
static_assert(offsetof(SinterLoweredState, blend_constant_swizzle) == 68);
static_assert(offsetof(SinterDuty, source_binding) == 168);
#endif
