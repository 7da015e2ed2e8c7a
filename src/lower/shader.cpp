#include "lower/shader.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/versions.hpp"
#include "support/stack.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::BuiltIn;
using grammar::Decoration;
using grammar::StorageClass;

/// Many times what devices offer.
constexpr size_t kMaxLeaves = 1024;

class LeafFinder {
 public:
  LeafFinder(const ir::Module& module, Value variable) : module_(module) {
    next_.place.variable = variable;
    next_.location = decoration_value(module, variable, Decoration::Location).value_or(0);
    next_.component = decoration_value(module, variable, Decoration::Component).value_or(0);
    next_.index = decoration_value(module, variable, Decoration::Index).value_or(0);
  }

  std::vector<Leaf> find(Value type) && {
    visit(type);
    return std::move(leaves_);
  }

 private:
  std::string name() const {
    const std::string own = printable(name_of(module_, next_.place.variable));
    return own.empty() ? "the variable at Location " + std::to_string(next_.location) : own;
  }

  void visit(Value type) {
    if (stack_is_low()) return on_fresh_stack([&] { visit(type); });
    if (++steps_ > kMaxLeaves) unsupported(name(), " has over ", kMaxLeaves, " parts");
    if (const TypeFacts number = facts(module_, type); number.kind != ScalarKind::None) {
      next_.type = type;
      leaves_.push_back(next_);
      next_.location += number.width == 64 && number.lanes > 2 ? 2 : 1;
      return;
    }
    const std::optional<uint32_t> count = member_count(module_, type);
    if (!count) unsupported("the size of ", name(), " is not known: specialise it first");
    for (uint32_t i = 0; i < *count; ++i) {
      if (module_[type].op == Op::TypeStruct) {
        next_.location =
            decoration_value(module_, type, Decoration::Location, i).value_or(next_.location);
        next_.component = decoration_value(module_, type, Decoration::Component, i).value_or(0);
      }
      next_.place.path.push_back(i);
      visit(member_type(module_, type, i));
      next_.place.path.pop_back();
    }
  }

  const ir::Module& module_;
  Leaf next_;
  std::vector<Leaf> leaves_;
  size_t steps_ = 0;
};

/// The type of one vertex's part of `variable`.
Value element_type(const Shader& shader, Value variable) {
  const Value type = pointee_of(shader.module(), variable);
  return shader.is_arrayed(variable) ? shader.module()[type].operand(0) : type;
}

}  // namespace

std::string binding_text(uint32_t set, uint32_t binding) {
  return "set " + std::to_string(set) + ", binding " + std::to_string(binding);
}

const std::vector<Value>& Shader::exits() {
  if (!exits_) exits_ = rewrite::find_exits(*this);
  if (!exits_) unsupported("the code of ", description(), " is nested too deeply");
  return *exits_;
}

std::vector<Value> Shader::variables(StorageClass storage) const {
  std::vector<Value> found;
  for (const Value value : module().insts(Section::Globals)) {
    const Inst& inst = module()[value];
    if (inst.op == Op::Variable && inst.storage_class() == storage && is_listed(value)) {
      found.push_back(value);
    }
  }
  return found;
}

bool Shader::is_arrayed(Value variable) const {
  return module()[pointee_of(module(), variable)].op == Op::TypeArray && is_per_vertex(variable);
}

std::vector<Leaf> Shader::leaves(Value variable) const {
  const Value type = element_type(*this, variable);
  if (has_decoration(module(), variable, Decoration::BuiltIn) ||
      has_decoration(module(), type, Decoration::BuiltIn)) {
    return {};
  }
  return LeafFinder(module(), variable).find(type);
}

std::vector<Leaf> Shader::leaves(StorageClass storage) const {
  std::vector<Leaf> all;
  for (const Value variable : variables(storage)) {
    for (Leaf& leaf : leaves(variable)) all.push_back(std::move(leaf));
  }
  return all;
}

std::optional<Place> Shader::find_built_in(StorageClass storage, BuiltIn which) const {
  const auto wanted = static_cast<uint32_t>(which);
  for (const Value variable : variables(storage)) {
    if (decoration_value(module(), variable, Decoration::BuiltIn) == wanted)
      return {{variable, {}}};
    const Value type = element_type(*this, variable);
    if (!facts(module(), type).is_block) continue;
    for (uint32_t i = 0; i < module()[type].operand_count; ++i) {
      if (decoration_value(module(), type, Decoration::BuiltIn, i) == wanted)
        return {{variable, {i}}};
    }
  }
  return std::nullopt;
}

Place Shader::built_in(StorageClass storage, BuiltIn which, Value type) {
  if (std::optional<Place> place = find_built_in(storage, which)) return *std::move(place);
  const Value variable = add_variable(storage, type);
  decorate(module(), variable, Decoration::BuiltIn, {static_cast<uint32_t>(which)});
  if (storage == StorageClass::Input && kind() == ShaderStage::Fragment &&
      facts(module(), type).kind == ScalarKind::Int) {
    decorate(module(), variable, Decoration::Flat);
  }
  return {variable, {}};
}

Value Shader::add_varying(StorageClass storage, Value type, uint32_t location, uint32_t component) {
  const Value variable = add_variable(storage, type);
  decorate(module(), variable, Decoration::Location, {location});
  if (component != 0) decorate(module(), variable, Decoration::Component, {component});
  return variable;
}

Value Shader::find_binding(uint32_t set, uint32_t binding) const {
  for (const Value value : module().insts(Section::Globals)) {
    if (decoration_value(module(), value, Decoration::Binding) == binding &&
        decoration_value(module(), value, Decoration::DescriptorSet).value_or(0) == set) {
      return value;
    }
  }
  return {};
}

void Shader::check_free(std::string_view key, uint32_t set, uint32_t binding) const {
  const Value taken = find_binding(set, binding);
  if (!taken) return;
  const std::string user = printable(name_of(module(), taken));
  bad_state(key, binding_text(set, binding), " is taken", user.empty() ? "" : " by ", user, " in ",
            description());
}

Value Shader::add_binding(std::string_view key, StorageClass storage, Value type, uint32_t set,
                          uint32_t binding) {
  check_free(key, set, binding);
  const Value variable = add_variable(storage, type);
  decorate(module(), variable, Decoration::DescriptorSet, {set});
  decorate(module(), variable, Decoration::Binding, {binding});
  return variable;
}

std::vector<Value> Shader::privatize(Values variables) {
  std::vector<Value> privates;
  for (const Value variable : variables) privates.push_back(shadows_.add(variable));
  if (privates.empty()) return privates;
  shadows_.redirect();
  is_untidy = true;
  return privates;
}

Value Shader::pointer(const Place& place) {
  if (place.path.empty()) return place.variable;
  std::vector<Value> operands = {place.variable};
  Value type = pointee_of(module(), place.variable);
  for (const uint32_t index : place.path) {
    operands.push_back(make_uint(module(), index));
    type = member_type(module(), type, index);
  }
  const StorageClass storage = module()[module()[place.variable].type].storage_class();
  return builder_.build(Op::AccessChain, pointer_type(module(), storage, type), operands);
}

void Shader::discard_if(const Term& condition) {
  if (known_bits(module(), condition.value()) == 0) return;
  build_if(condition, [&] {
    builder_.insert({has_core_discards(module()) ? Op::TerminateInvocation : Op::Kill});
  });
}

void Shader::add_duty(Duty duty) {
  duty = ir::add_duty(module(), std::move(duty));
  for (const Duty& earlier : earlier_duties_) {
    if (earlier.kind != Duty::Kind::State || earlier.subject != duty.subject) continue;
    fail(ErrorKind::InvalidOption, description(), " was lowered before, and already asks for ",
         printable(earlier.subject), " = ", printable(earlier.action));
  }
}

void Shader::require_feature(grammar::Capability capability, std::string feature) {
  require(capability);
  add_duty({.topic = Topic::Feature, .name = std::move(feature)});
}

}  // namespace sinter::lowering
