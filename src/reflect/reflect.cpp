#include "reflect/reflect.hpp"

#include <algorithm>
#include <map>

#include "eval/defaults.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/duties.hpp"
#include "ir/kernels.hpp"
#include "ir/types.hpp"
#include "reflect/arguments.hpp"
#include "reflect/sizes.hpp"
#include "reflect/type_table.hpp"
#include "reflect/usage.hpp"
#include "stage/bindings.hpp"
#include "stage/variables.hpp"

namespace sinter::reflecting {
namespace {

using grammar::Decoration;
using grammar::ExecutionModel;
using grammar::StorageClass;
using ir::Inst;
using ir::Op;
using ir::Value;
using reflection::BindingKind;

BindingKind kind_of(ir::ImageType image, bool combined) {
  if (image.dim() == grammar::Dim::SubpassData) return BindingKind::InputAttachment;
  if (image.dim() == grammar::Dim::Buffer) {
    return image.is_storage() ? BindingKind::StorageTexelBuffer : BindingKind::UniformTexelBuffer;
  }
  if (combined) return BindingKind::CombinedImageSampler;
  return image.is_storage() ? BindingKind::StorageImage : BindingKind::SampledImage;
}

bool is_resource(StorageClass storage) {
  return storage == StorageClass::UniformConstant || storage == StorageClass::Uniform ||
         storage == StorageClass::StorageBuffer || storage == StorageClass::AtomicCounter;
}

class Reflector {
 public:
  explicit Reflector(const ir::Module& module)
      : module_(module), defaults_(module), types_(module, defaults_), usage_(module) {}

  Reflection run() && {
    result_.duties = ir::duties_of(module_);
    for (const ir::Duty& duty : result_.duties) {
      using enum ir::Duty::Topic;
      has_destination_ |= duty.topic == InputAttachment || duty.topic == StorageDestination ||
                          duty.topic == SampledCopy;
    }
    for (const Value value : module_.insts(ir::Section::Globals)) add_global(value);
    for (const Value value : module_.insts(ir::Section::Header)) {
      const Inst& inst = module_[value];
      if (inst.op == Op::Capability) add_capability(inst.literal(0));
      if (inst.op == Op::ExecutionMode || inst.op == Op::ExecutionModeId) add_mode(inst);
    }
    for (const Value entry : declarations_of(module_, Op::EntryPoint))
      add_entry_point(module_[entry]);
    result_.types = std::move(types_).release();
    return std::move(result_);
  }

 private:
  uint32_t number(Value constant, uint32_t lane = 0) const {
    return static_cast<uint32_t>(defaults_.bits(constant, lane).value_or(0));
  }

  void add_capability(uint32_t capability) {
    const std::string name(enumerant_name(grammar::OperandKind::Capability, capability));
    result_.capabilities.push_back({capability, name.empty() ? std::to_string(capability) : name});
  }

  void add_mode(const Inst& inst) {
    const auto literals = inst.literals().subspan(1);
    reflection::ExecutionMode mode{inst.literal(0), {literals.begin(), literals.end()}};
    for (const Value operand : inst.operands().subspan(1)) mode.operands.push_back(number(operand));
    modes_[inst.entry_function()].push_back(std::move(mode));
  }

  void add_global(Value value) {
    const Inst& inst = module_[value];
    if (inst.op == Op::Variable || inst.op == Op::UntypedVariableKHR) {
      if (is_resource(inst.storage_class()) && !is_kernel(module_)) add_binding(value);
    } else if (is_workgroup_size(module_, value)) {
      workgroup_size_ = value;
    } else if (const auto id = decoration_value(module_, value, Decoration::SpecId)) {
      result_.spec_constants.push_back(
          {ir::name_of(module_, value), *id, types_.index_of(inst.type),
           defaults_.bits(value).value_or(0), size_setters_.contains(value)});
    }
  }

  void add_binding(Value variable) {
    const stage::Binding place = stage::binding_of(module_, variable).value_or(stage::Binding());
    reflection::Binding binding{.name = ir::name_of(module_, variable),
                                .set = place.set,
                                .binding = place.binding,
                                .input_attachment_index = decoration_value(
                                    module_, variable, Decoration::InputAttachmentIndex),
                                .compares_depth = usage_.compares_depth(variable)};
    Value type = ir::pointee_of(module_, variable);
    for (; is_array(module_[type]); type = module_[type].operand(0)) {
      binding.count *= module_[type].op == Op::TypeArray ? number(module_[type].array_length()) : 0;
    }
    const bool combined = module_[type].op == Op::TypeSampledImage;
    if (combined) type = module_[type].operand(0);

    const StorageClass storage = module_[variable].storage_class();
    if (module_[type].op == Op::TypeImage) {
      const ir::ImageType image{module_[type]};
      binding.kind = kind_of(image, combined);
      binding.image = reflection::Image{.dim = static_cast<uint32_t>(image.dim()),
                                        .image_format = image.format(),
                                        .arrayed = image.is_arrayed(),
                                        .multisampled = image.is_multisampled()};
      type = image.texel();
    } else if (module_[type].op == Op::TypeSampler) {
      binding.kind = BindingKind::Sampler;
    } else if (module_[type].op == Op::TypeAccelerationStructureKHR) {
      binding.kind = BindingKind::AccelerationStructure;
    } else if (storage == StorageClass::StorageBuffer ||
               ir::has_decoration(module_, type, Decoration::BufferBlock)) {
      binding.kind = BindingKind::StorageBuffer;
    } else if (storage == StorageClass::Uniform) {
      binding.kind = BindingKind::UniformBuffer;
    }
    binding.type = types_.index_of(type);
    binding_indices_[variable] = static_cast<uint32_t>(result_.bindings.size());
    result_.bindings.push_back(std::move(binding));
  }

  void add_entry_point(const Inst& inst) {
    const Value function = inst.entry_function();
    reflection::EntryPoint entry{.name = ir::decode_string(inst.literals().subspan(1)),
                                 .execution_model = inst.literal(0),
                                 .modes = modes_[function]};
    set_workgroup_size(entry);
    entry.arguments = arguments_of(module_, function, types_);
    const Reach reach = usage_.reach(function);
    for (const auto& [variable, member] : reach.parts()) {
      if (const auto index = binding_indices_.get(variable)) entry.bindings.push_back(*index);
      if (module_[variable].storage_class() == StorageClass::PushConstant) {
        entry.push_constants = types_.index_of(ir::pointee_of(module_, variable));
      }
    }
    std::ranges::sort(entry.bindings);
    entry.bindings.erase(std::unique(entry.bindings.begin(), entry.bindings.end()),
                         entry.bindings.end());
    for (const Value variable : inst.listed_variables()) {
      if (module_[variable].op == Op::Variable) add_interface(entry, variable, reach);
    }
    if (ExecutionModel{entry.execution_model} == ExecutionModel::Fragment)
      set_fragment_facts(entry, inst.listed_variables(), reach);
    result_.entry_points.push_back(std::move(entry));
  }

  void set_fragment_facts(reflection::EntryPoint& entry, ir::Values listed,
                          const Reach& reach) const {
    entry.demotes = reach.demotes;
    entry.terminates = reach.terminates;
    entry.reads_destination =
        has_destination_ || std::ranges::any_of(entry.bindings, [&](uint32_t index) {
          return result_.bindings[index].kind == BindingKind::InputAttachment;
        });
    entry.runs_per_sample = std::ranges::any_of(listed, [&](Value variable) {
      return module_[variable].op == Op::Variable &&
             stage::forces_sample_shading(module_, variable);
    });
  }

  void set_workgroup_size(reflection::EntryPoint& entry) const {
    for (const auto& [mode, operands] : entry.modes) {
      if ((grammar::ExecutionMode{mode} == grammar::ExecutionMode::LocalSize ||
           grammar::ExecutionMode{mode} == grammar::ExecutionMode::LocalSizeId) &&
          operands.size() == entry.workgroup_size.size()) {
        std::ranges::copy(operands, entry.workgroup_size.begin());
      }
    }
    // The built-in constant takes precedence over the modes.
    for (uint32_t i = 0; workgroup_size_ && i < entry.workgroup_size.size(); ++i) {
      entry.workgroup_size[i] = number(workgroup_size_, i);
    }
  }

  void add_interface(reflection::EntryPoint& entry, Value variable, const Reach& reach) {
    const StorageClass storage = module_[variable].storage_class();
    if (storage != StorageClass::Input && storage != StorageClass::Output) return;
    const bool input = storage == StorageClass::Input;
    const bool initialised = static_cast<bool>(module_[variable].initializer());
    const reflection::Slot slot = slot_of(module_, variable);

    Value type = ir::pointee_of(module_, variable);
    const bool patch = stage::is_per_patch(module_, variable);
    if (is_array(module_[type]) &&
        stage::is_per_vertex(module_, ExecutionModel{entry.execution_model}, variable)) {
      type = module_[type].operand(0);
    }

    auto& variables = input ? entry.inputs : entry.outputs;
    const reflection::TypeIndex index = types_.index_of(type);
    const auto& members = types_[index].members;
    if (members.empty() || !members.front().slot.built_in) {
      variables.push_back(
          {ir::name_of(module_, variable), index, slot, patch, initialised || reach.has(variable)});
      return;
    }
    for (uint32_t i = 0; i < members.size(); ++i) {
      variables.push_back({members[i].name, members[i].type, members[i].slot, patch,
                           initialised || reach.has_member(variable, i)});
      reflection::Slot& own = variables.back().slot;
      if (!own.xfb_buffer) own.xfb_buffer = slot.xfb_buffer;
      if (!own.xfb_stride) own.xfb_stride = slot.xfb_stride;
    }
  }

  const ir::Module& module_;
  eval::Defaults defaults_;
  IdSet<Value> size_setters_ = find_size_setters(module_);
  TypeTable types_;
  Usage usage_;
  Reflection result_;
  IdMap<Value, std::optional<uint32_t>> binding_indices_;
  std::map<Value, std::vector<reflection::ExecutionMode>> modes_;
  Value workgroup_size_;
  bool has_destination_ = false;
};

}  // namespace

std::string_view enumerant_name(grammar::OperandKind kind, uint32_t value) {
  const grammar::Enumerant* known = grammar::find_enumerant(kind, value);
  return known != nullptr ? grammar::name(*known) : "";
}

Reflection describe(const ir::Module& module) { return Reflector(module).run(); }

}  // namespace sinter::reflecting
