// The definitions for reflection.hpp.
#pragma once

#include "sinter/detail/convert.hpp"

namespace sinter {
namespace detail {

SINTER_TWINS(reflection::Slot, SinterSlot) {
  SINTER_SAME(location, component, index, built_in, xfb_buffer, xfb_stride, xfb_offset);
}

SINTER_TWINS(reflection::Member, SinterMember) {
  SINTER_SAME(name, type, offset, matrix_stride, row_major, slot);
}

SINTER_TWINS(reflection::Type, SinterType) {
  SINTER_SAME(kind, bits, element, length, stride, name, block);
  copy(cpp.members, c.members, c.member_count);
}

SINTER_TWINS(reflection::Image, SinterImage) {
  SINTER_SAME(dim, image_format, arrayed, multisampled);
}

SINTER_TWINS(reflection::Binding, SinterBinding) {
  SINTER_SAME(name, set, binding, kind, count, type, image, input_attachment_index, compares_depth);
}

SINTER_TWINS(reflection::Variable, SinterVariable) { SINTER_SAME(name, type, slot, patch, used); }

SINTER_TWINS(reflection::ExecutionMode, SinterExecutionMode) {
  SINTER_SAME(execution_mode);
  copy(cpp.operands, c.operands, c.operand_count);
}

SINTER_TWINS(reflection::Argument, SinterArgument) {
  SINTER_SAME(name, kind, type, access_qualifier);
}

SINTER_TWINS(reflection::EntryPoint, SinterEntryPoint) {
  SINTER_SAME(name, execution_model, workgroup_size, push_constants, demotes, terminates,
              reads_destination, runs_per_sample);
  copy(cpp.modes, c.modes, c.mode_count);
  copy(cpp.inputs, c.inputs, c.input_count);
  copy(cpp.outputs, c.outputs, c.output_count);
  copy(cpp.arguments, c.arguments, c.argument_count);
  copy(cpp.bindings, c.bindings, c.binding_count);
}

SINTER_TWINS(reflection::SpecConstant, SinterSpecConstant) {
  SINTER_SAME(name, id, type, default_value, sets_size);
}

SINTER_TWINS(reflection::Capability, SinterCapability) { SINTER_SAME(capability, name); }

SINTER_TWINS(reflection::Duty, SinterDuty) {
  SINTER_SAME(kind, subject, action, topic, name, set, binding, attachment, input_attachment_index,
              location, constant_id, offset, bytes, first, count, stage_flags, color_write_mask,
              value);
  copy(cpp.words, c.words, c.word_count);
  SINTER_SAME(source_set, source_binding);
}

SINTER_TWINS(Reflection, SinterReflection) {
  copy(cpp.capabilities, c.capabilities, c.capability_count);
  copy(cpp.entry_points, c.entry_points, c.entry_point_count);
  copy(cpp.bindings, c.bindings, c.binding_count);
  copy(cpp.spec_constants, c.spec_constants, c.spec_constant_count);
  copy(cpp.types, c.types, c.type_count);
  copy(cpp.duties, c.duties, c.duty_count);
}

}  // namespace detail

inline std::string_view reflection::built_in_name(std::uint32_t built_in) {
  return sinter_built_in_name(built_in);
}

inline std::string_view reflection::execution_model_name(std::uint32_t execution_model) {
  return sinter_execution_model_name(execution_model);
}

inline std::string_view reflection::topic_name(Duty::Topic topic) {
  return sinter_topic_name(static_cast<std::uint32_t>(topic));
}

inline Result<Reflection> reflect(const Module& module) {
  const SinterReflection* reflection = nullptr;
  if (const SinterError* error = sinter_reflect(module.handle(), &reflection))
    return detail::take_error(error);
  return detail::take_result<Reflection>(reflection);
}

}  // namespace sinter
