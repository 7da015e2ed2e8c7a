#include "transform/capability_signs.hpp"

#include <algorithm>
#include <array>

#include "analysis/memory.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/bit_mask.hpp"
#include "transform/ray_stages.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using grammar::Capability;
using grammar::OperandKind;
using grammar::StorageClass;

std::string_view enumerant_name(OperandKind kind, uint32_t value) {
  const grammar::Enumerant* const found = grammar::find_enumerant(kind, value);
  return found != nullptr ? grammar::name(*found) : "";
}

/// How the capabilities for indexing name this array of descriptors.
std::string_view array_sign(const Module& module, Value variable) {
  const Inst* element = &module[innermost_element(module, pointee_of(module, variable))];
  if (element->op == Op::TypeSampledImage) element = &module[element->operand(0)];
  if (element->op == Op::TypeSampler) return "SampledImageArray";
  if (element->op == Op::TypeImage) {
    const ImageType image = {*element};
    if (image.dim() == grammar::Dim::SubpassData) return "InputAttachmentArray";
    if (image.dim() == grammar::Dim::Buffer)
      return image.is_storage() ? "StorageTexelBufferArray" : "UniformTexelBufferArray";
    return image.is_storage() ? "StorageImageArray" : "SampledImageArray";
  }
  if (module[variable].storage_class() == StorageClass::UniformConstant) return "UnknownArray";
  return analysis::is_uniform_buffer(module, variable) ? "UniformBufferArray"
                                                       : "StorageBufferArray";
}

}  // namespace

std::string_view capability_name(Capability capability) {
  return enumerant_name(OperandKind::Capability, static_cast<uint32_t>(capability));
}

CapabilitySigns::CapabilitySigns(const Module& module,
                                 const std::function<bool(Capability)>& is_a_sign)
    : module_(module) {
  text_.reserve(1024);
  for (const Value value : module.insts(Section::Header)) {
    const Inst& inst = module[value];
    if (inst.op == Op::Capability && is_a_sign(Capability{inst.literal(0)})) {
      add(capability_name(Capability{inst.literal(0)}));
    } else if (inst.op == Op::Extension) {
      add(decode_string(inst.literals()));
    } else if (inst.op == Op::ExecutionMode) {
      add(enumerant_name(OperandKind::ExecutionMode, inst.literal(0)));
    } else if (inst.op == Op::EntryPoint && is_ray_stage(inst.execution_model())) {
      add("RayStage");
    }
  }
  IdSet<Value> narrow;
  for (const Value value : module.insts(Section::Globals)) note_global(value, narrow);
  note_code();
  // Either ray capability allows these, and a ray tracing stage has the other.
  if ((has("AccelerationStructure") || has("RayTraversal")) && !has("RayStage")) {
    add("BareAccelerationStructure");
  }
  // Without this capability, one of the others allows the op and another its group operation.
  if ((has("Reduce") || has("Scan")) &&
      !has_capability(module, Capability::GroupNonUniformArithmetic)) {
    add("Ballot Clustered Partition");
  }
}

/// `narrow` has the types that hold, or point to, numbers of 16 bits.
void CapabilitySigns::note_global(Value value, IdSet<Value>& narrow) {
  const Inst& inst = module_[value];
  if (inst.flags.has(Flag::NonUniform)) add_once("NonUniformValue");
  if (inst.op == Op::TypeInt || inst.op == Op::TypeFloat) {
    const bool is_float = inst.op == Op::TypeFloat;
    add(std::string(is_float ? "Float" : "Int").append(std::to_string(inst.literal(0))));
    if (inst.literal(0) != 16) return;
    narrow.insert(value);
    if (!module_.features.has(is_float ? Feature::Float16 : Feature::Int16)) add("StoredOnly16");
  } else if (inst.op == Op::TypeImage) {
    const ImageType image = {inst};
    if (image.dim() == grammar::Dim::SubpassData) add_once("SubpassData");
    if (image.dim() == grammar::Dim::Buffer) add_once("TexelBuffer");
    if (image.dim() == grammar::Dim::Buffer && image.is_storage()) add_once("StorageTexels");
  } else if (inst.op == Op::Variable) {
    const StorageClass storage = inst.storage_class();
    if (storage == StorageClass::Input || storage == StorageClass::Output) {
      if (narrow.contains(inst.type)) add_once("Port16");
      note_built_in(built_in_of(module_, value));
    } else if (has_decoration(module_, value, grammar::Decoration::Binding)) {
      const Inst& type = module_[pointee_of(module_, value)];
      if (is_array(type)) add_once(array_sign(module_, value));
      if (type.op == Op::TypeRuntimeArray) add_once("RuntimeDescriptorArray");
      if (has_decoration(module_, value, grammar::Decoration::InputAttachmentIndex))
        add_once("SubpassData");
    }
  } else if (inst.op == Op::UntypedVariableKHR) {
    add_once("UnknownArray Port16");
  } else if (inst.has(Trait::Type)) {
    const auto is_narrow = [&](Value part) { return narrow.contains(part); };
    if (std::ranges::any_of(inst.operands(), is_narrow)) narrow.insert(value);
    if (inst.op != Op::TypePointer && inst.op != Op::TypeVector) add_once(grammar::name(inst.op));
    if (inst.op == Op::TypeStruct && has_decoration(module_, value, grammar::Decoration::BuiltIn)) {
      for (uint32_t i = 0; i < inst.operand_count; ++i)
        note_built_in(built_in_of(module_, value, i));
    }
  }
}

void CapabilitySigns::note_built_in(std::optional<grammar::BuiltIn> which) {
  if (!which) return;
  const std::string_view name = enumerant_name(OperandKind::BuiltIn, static_cast<uint32_t>(*which));
  if (name.find("Subgroup") == name.npos) return;
  add(name.find("Mask") != name.npos ? "SubgroupInput LaneMask" : "SubgroupInput");
}

void CapabilitySigns::note_code() {
  enum class Kind : uint8_t { Unseen, Plain, Group, Image };
  std::array<Kind, grammar::kOpCount> kinds{};
  bool is_non_uniform = false;
  const auto note_params = [&](RegionId region) {
    for (const Value param : module_[region].params)
      is_non_uniform |= module_[param].flags.has(Flag::NonUniform);
  };
  for_each_function(module_, [&](Value /*value*/, const Inst& function) {
    is_non_uniform |= function.flags.has(Flag::NonUniform);
    note_params(function.body());
  });
  walk(module_, [&](Value /*value*/, const Inst& inst) {
    Kind& kind = kinds[static_cast<size_t>(inst.op)];
    if (kind == Kind::Unseen) {
      const std::string_view name = grammar::name(inst.op);
      add(name);
      kind = name.starts_with("Group")   ? Kind::Group
             : name.starts_with("Image") ? Kind::Image
                                         : Kind::Plain;
    }
    is_non_uniform |= inst.flags.has(Flag::NonUniform);
    if (inst.is_construct()) {
      for (const RegionId label : module_.labels(inst)) note_params(label);
    }
    if (kind == Kind::Image && inst.operand_count != 0) note_image_access(inst);
    if (kind == Kind::Group && inst.literal_count != 0)
      add_once(enumerant_name(OperandKind::GroupOperation, inst.literal(0)));
  });
  if (is_non_uniform) add("NonUniformValue");
}

void CapabilitySigns::note_image_access(const Inst& inst) {
  using enum grammar::ImageOperands;
  const uint32_t operands = inst.literal_count != 0 ? inst.literal(0) : 0;
  if ((operands & mask_of(MinLod)) != 0) add_once("MinLod");
  if ((operands & mask_of(Offset, ConstOffsets, Offsets)) != 0) add_once("TexelOffset");
  const ImageType image = {module_[module_[inst.operand(0)].type]};
  if (image.inst.op != Op::TypeImage || image.format() != 0 ||
      image.dim() == grammar::Dim::SubpassData) {
    return;
  }
  if (inst.op == Op::ImageWrite) add_once("WriteWithoutFormat");
  if (inst.op == Op::ImageRead || inst.op == Op::ImageSparseRead) add_once("ReadWithoutFormat");
}

}  // namespace sinter::transform
