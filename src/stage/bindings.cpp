#include "stage/bindings.hpp"

#include "ir/decorations.hpp"

namespace sinter::stage {

using namespace ir;
using grammar::Decoration;

std::string Binding::text() const {
  return "set " + std::to_string(set) + ", binding " + std::to_string(binding);
}

std::optional<Binding> binding_of(const ir::Module& module, Value variable) {
  const std::optional<uint32_t> number = decoration_value(module, variable, Decoration::Binding);
  if (!number) return std::nullopt;
  return Binding{decoration_value(module, variable, Decoration::DescriptorSet).value_or(0),
                 *number};
}

Value find_binding(const ir::Module& module, Binding binding) {
  for (const Value value : module.insts(Section::Globals)) {
    if (module[value].decorations && binding_of(module, value) == binding) return value;
  }
  return {};
}

void bind_at(ir::Module& module, Value variable, Binding binding) {
  decorate(module, variable, Decoration::DescriptorSet, {binding.set});
  decorate(module, variable, Decoration::Binding, {binding.binding});
}

}  // namespace sinter::stage
