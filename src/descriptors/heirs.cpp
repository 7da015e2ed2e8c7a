#include "descriptors/heirs.hpp"

#include <algorithm>

#include "ir/debug_info.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "stage/stage.hpp"
#include "support/failure.hpp"

namespace sinter::descriptors {

using namespace ir;
using grammar::Decoration;

std::vector<Descriptor> descriptors_of(const Module& module) {
  std::vector<Descriptor> found;
  for (const Value value : module.insts(Section::Globals)) {
    const Inst& inst = module[value];
    if (inst.op != Op::Variable && inst.op != Op::UntypedVariableKHR) continue;
    // OpenGL's counters are bytes of one buffer.
    if (inst.storage_class() == grammar::StorageClass::AtomicCounter) continue;
    if (const auto binding = stage::binding_of(module, value)) found.push_back({value, *binding});
  }
  return found;
}

void rebind(Module& module, Value variable, Binding binding) {
  const bool names_set =
      binding.set != 0 || has_decoration(module, variable, Decoration::DescriptorSet);
  filter_decorations(module, variable, [](const Inst& annotation) {
    const Decoration which = decoration_of(annotation.spec());
    return which != Decoration::DescriptorSet && which != Decoration::Binding;
  });
  if (names_set) decorate(module, variable, Decoration::DescriptorSet, {binding.set});
  decorate(module, variable, Decoration::Binding, {binding.binding});
}

std::string describe(const Module& module, Value variable) {
  const std::string place = stage::binding_of(module, variable).value_or(Binding()).text();
  std::string name = printable(name_of(module, variable));
  return name.empty() ? place : name.append(" (").append(place).append(")");
}

Value load_handle(Builder& builder, Value variable, Values indices, Flags flags) {
  const Value pointer = stage::address(builder, variable, indices);
  if (pointer == variable) return builder.load(pointer, flags.without(Flag::NonUniform));
  builder.module().edit(pointer).flags |= flags & Flag::NonUniform;
  return builder.load(pointer, flags);
}

Value Heirs::add(Value original, Value type, Binding binding, const std::string& suffix) {
  const Inst& model = module_[original];
  const Value heir = stage::declare_variable(module_, model.storage_class(), type, model.flags);
  module_.edit(heir).decorations = model.decorations;
  rebind(module_, heir, binding);
  // A name must fit an instruction.
  constexpr size_t kMaxBytes = 1024;
  const std::string name = name_of(module_, original);
  if (!name.empty() && name.size() + suffix.size() <= kMaxBytes)
    give_name(module_, heir, name + suffix);
  heirs_[original].push_back(heir);
  return heir;
}

void Heirs::succeed(const Paths& paths, Values originals, Values optional) {
  IdMap<Value, uint32_t> uses = remove_unused(module_, paths.steps());
  for (const Value global : module_.insts(Section::Globals)) {
    if (debug_op(module_, module_[global].spec())) continue;
    for (const Value operand : module_[global].operands()) ++uses[operand];
  }
  for (const Value original : originals) {
    if (uses.get(original) != 0) {
      unsupported(describe(module_, original),
                  " is stored, chosen between, or passed to a function that cannot be inlined;"
                  " legalise the shader first");
    }
    module_.remove(original);
  }
  for (const Value variable : optional) {
    if (uses.get(variable) == 0) module_.remove(variable);
  }
  for (const Value entry_point : declarations_of(module_, Op::EntryPoint)) list_heirs(entry_point);
  // A buffer may name its counter.
  for (const Descriptor& descriptor : descriptors_of(module_)) {
    filter_decorations(module_, descriptor.variable, [&](const Inst& annotation) {
      return std::ranges::all_of(annotation.operands(),
                                 [&](Value operand) { return bool(module_[operand].parent); });
    });
  }
}

void Heirs::list_heirs(Value entry_point) {
  const Inst& entry = module_[entry_point];
  std::vector<Value> operands = {entry.entry_function()};
  for (const Value listed : entry.listed_variables()) {
    if (module_[listed].parent) operands.push_back(listed);
    const auto heirs = heirs_.find(listed);
    if (heirs == heirs_.end()) continue;
    operands.insert(operands.end(), heirs->second.begin(), heirs->second.end());
  }
  if (std::ranges::equal(operands, entry.operands())) return;
  module_.define(entry_point, {Op::EntryPoint, {}, operands, entry.literals()});
}

}  // namespace sinter::descriptors
