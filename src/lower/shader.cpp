#include "lower/shader.hpp"

#include "ir/decorations.hpp"

namespace sinter::lowering {

using namespace ir;
using grammar::StorageClass;

void Shader::check_free(std::string_view key, Binding binding) const {
  const Value taken = find_binding(module(), binding);
  if (!taken) return;
  const std::string user = printable(name_of(module(), taken));
  bad_state(key, binding.text(), " is taken", user.empty() ? "" : " by ", user, " in ",
            description());
}

Value Shader::add_binding(std::string_view key, StorageClass storage, Value type, Binding binding) {
  check_free(key, binding);
  const Value variable = add_variable(storage, type);
  bind_at(module(), variable, binding);
  return variable;
}

std::vector<Leaf> Shader::floats_at(std::string_view key, StorageClass storage,
                                    uint32_t location) const {
  std::vector<Leaf> leaves = leaves_of(*this, storage);
  std::erase_if(leaves, [&](const Leaf& leaf) { return !leaf.covers(location); });
  for (const Leaf& leaf : leaves) {
    if (!leaf.number.is_float() || leaf.number.width > 32) {
      bad_state(key, "Location ", location, " of ", description(),
                " does not hold floats of 16 or 32 bits");
    }
    if (leaf.qualifiers.has(Qualifier::PerVertex) && kind() == ShaderStage::Fragment) {
      bad_state(key, "the fragment stage reads Location ", location, " at each vertex");
    }
  }
  return leaves;
}

void Shader::add_duty(const Duty& duty) {
  ir::add_duty(module(), duty);
  if (earlier_duties_.empty()) return;
  const std::string subject = with_words(duty).subject;
  for (const Duty& earlier : earlier_duties_) {
    if (earlier.kind != Duty::Kind::State || earlier.subject != subject) continue;
    fail(ErrorKind::InvalidOption, description(), " was lowered before, and already asks for ",
         printable(earlier.subject), " = ", printable(earlier.action));
  }
}

void Shader::require_feature(grammar::Capability capability, std::string feature) {
  require(capability);
  add_duty({.topic = Topic::Feature, .name = std::move(feature)});
}

}  // namespace sinter::lowering
