// The definitions for reflection.hpp.
#pragma once

#include "sinter/detail/convert.hpp"

namespace sinter {
namespace detail {

template <>
struct Twin<SinterSlot> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.location, c.location);
    copy(cpp.component, c.component);
    copy(cpp.index, c.index);
    copy(cpp.built_in, c.built_in);
    copy(cpp.xfb_buffer, c.xfb_buffer);
    copy(cpp.xfb_stride, c.xfb_stride);
    copy(cpp.xfb_offset, c.xfb_offset);
  }
};

template <>
struct Twin<SinterMember> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.name, c.name);
    copy(cpp.type, c.type);
    copy(cpp.offset, c.offset);
    copy(cpp.matrix_stride, c.matrix_stride);
    copy(cpp.row_major, c.row_major);
    copy(cpp.slot, c.slot);
  }
};

template <>
struct Twin<SinterType> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.kind, c.kind);
    copy(cpp.bits, c.bits);
    copy(cpp.element, c.element);
    copy(cpp.length, c.length);
    copy(cpp.stride, c.stride);
    copy(cpp.name, c.name);
    copy(cpp.block, c.block);
    copy(cpp.members, c.members, c.member_count);
  }
};

template <>
struct Twin<SinterImage> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.dim, c.dim);
    copy(cpp.image_format, c.image_format);
    copy(cpp.arrayed, c.arrayed);
    copy(cpp.multisampled, c.multisampled);
  }
};

template <>
struct Twin<SinterBinding> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.name, c.name);
    copy(cpp.set, c.set);
    copy(cpp.binding, c.binding);
    copy(cpp.kind, c.kind);
    copy(cpp.count, c.count);
    copy(cpp.type, c.type);
    copy(cpp.image, c.image);
    copy(cpp.input_attachment_index, c.input_attachment_index);
    copy(cpp.compares_depth, c.compares_depth);
  }
};

template <>
struct Twin<SinterVariable> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.name, c.name);
    copy(cpp.type, c.type);
    copy(cpp.slot, c.slot);
    copy(cpp.patch, c.patch);
    copy(cpp.used, c.used);
  }
};

template <>
struct Twin<SinterExecutionMode> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.execution_mode, c.execution_mode);
    copy(cpp.operands, c.operands, c.operand_count);
  }
};

template <>
struct Twin<SinterEntryPoint> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.name, c.name);
    copy(cpp.execution_model, c.execution_model);
    copy(cpp.modes, c.modes, c.mode_count);
    copy(cpp.workgroup_size, c.workgroup_size);
    copy(cpp.inputs, c.inputs, c.input_count);
    copy(cpp.outputs, c.outputs, c.output_count);
    copy(cpp.bindings, c.bindings, c.binding_count);
    copy(cpp.push_constants, c.push_constants);
    copy(cpp.demotes, c.demotes);
    copy(cpp.terminates, c.terminates);
    copy(cpp.reads_destination, c.reads_destination);
    copy(cpp.runs_per_sample, c.runs_per_sample);
  }
};

template <>
struct Twin<SinterSpecConstant> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.name, c.name);
    copy(cpp.id, c.id);
    copy(cpp.type, c.type);
    copy(cpp.default_value, c.default_value);
    copy(cpp.sets_size, c.sets_size);
  }
};

template <>
struct Twin<SinterCapability> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.capability, c.capability);
    copy(cpp.name, c.name);
  }
};

template <>
struct Twin<SinterDuty> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.kind, c.kind);
    copy(cpp.subject, c.subject);
    copy(cpp.action, c.action);
  }
};

template <>
struct Twin<SinterReflection> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.capabilities, c.capabilities, c.capability_count);
    copy(cpp.entry_points, c.entry_points, c.entry_point_count);
    copy(cpp.bindings, c.bindings, c.binding_count);
    copy(cpp.spec_constants, c.spec_constants, c.spec_constant_count);
    copy(cpp.types, c.types, c.type_count);
    copy(cpp.duties, c.duties, c.duty_count);
  }
};

}  // namespace detail

inline std::string_view reflection::built_in_name(std::uint32_t built_in) {
  return sinter_built_in_name(built_in);
}

inline std::string_view reflection::execution_model_name(std::uint32_t execution_model) {
  return sinter_execution_model_name(execution_model);
}

inline Result<Reflection> reflect(const Module& module) {
  const SinterReflection* reflection = nullptr;
  if (const SinterError* error = sinter_reflect(module.handle(), &reflection))
    return detail::take_error(error);
  return detail::take_result<Reflection>(reflection);
}

}  // namespace sinter
