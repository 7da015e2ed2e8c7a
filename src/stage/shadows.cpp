#include "stage/shadows.hpp"

#include <algorithm>

#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::stage {
namespace {

using namespace ir;
using grammar::StorageClass;

/// Between a type and its bare form.
Value convert(Builder& builder, Value value, Value type) {
  if (stack_is_low()) return on_fresh_stack([&] { return convert(builder, value, type); });
  const ir::Module& module = builder.module();
  if (module[value].type == type) return value;
  if (const TypeFacts number = facts(module, type); number.kind != ScalarKind::None) {
    return Term(builder, value).to(Number::of(number)).value();
  }
  std::vector<Value> members(member_count(module, type).value_or(0));
  for (uint32_t i = 0; i < members.size(); ++i) {
    members[i] = convert(builder, builder.extract(value, i), member_type(module, type, i));
  }
  return builder.build(Op::CompositeConstruct, type, members);
}

class Shadows {
 public:
  explicit Shadows(Stage& stage) : stage_(stage), module_(stage.module()) {}

  Value add(Value variable) {
    const Inst& inst = module_[variable];
    const Value type = bare(pointee_of(module_, variable));
    const Value shadow =
        stage_.add_variable(StorageClass::Private, type, inst.flags & Flag::RelaxedPrecision);
    if (inst.initializer()) {
      builder_.move_before(module_[stage_.body()].first);
      builder_.store(shadow, convert(builder_, inst.initializer(), type));
    }
    return shadows_[variable] = shadow;
  }

  void redirect() {
    ir::rewrite(module_, [&](Value value, const Inst& inst) {
      const auto is_shadowed = [&](Value operand) { return bool(shadows_.get(operand)); };
      if (std::ranges::any_of(inst.operands(), is_shadowed)) redirect(value, inst);
    });
  }

 private:
  void redirect(Value value, const Inst& inst) {
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      if (const Value shadow = shadows_.get(inst.operand(i))) module_.set_operand(value, i, shadow);
    }
    if (inst.is_access_chain() || inst.op == Op::CopyObject) {
      const Value pointee = bare(pointee_of(module_, value));
      module_.edit(value).type = pointer_type(module_, StorageClass::Private, pointee);
      shadows_[value] = value;
      return;
    }
    const Value type = pointee_of(module_, inst.pointer());
    builder_.move_before(value);
    if (inst.op == Op::Store) {
      // A conversion may have a rounding mode only while it is stored straight to an interface.
      const Value stored = inst.stored_value();
      if (const auto mode =
              decoration_value(module_, stored, grammar::Decoration::FPRoundingMode)) {
        if (grammar::FPRoundingMode{*mode} != grammar::FPRoundingMode::RTE)
          unsupported("an output that is rounded towards zero");
        module_.edit(stored).decorations = {};
      }
      module_.set_operand(value, 1, convert(builder_, stored, type));
    } else if (inst.op == Op::Load && inst.type != type) {
      module_.replace(value, convert(builder_, builder_.load(inst.pointer()), inst.type));
    } else if (inst.op == Op::CopyMemory) {
      builder_.store(inst.pointer(), convert(builder_, builder_.load(inst.copy_source()), type));
      module_.remove(value);
    }
  }

  Value bare(Value type) {
    if (stack_is_low()) return on_fresh_stack([&] { return bare(type); });
    const Inst& inst = module_[type];
    if (inst.op != Op::TypeStruct && inst.op != Op::TypeArray) {
      const TypeFacts number = facts(module_, type);
      if (number.kind == ScalarKind::None || number.is_data) return type;
      return type_of(module_, Number::of(number).with_width(32), number.lanes);
    }
    if (const Value known = bare_types_.get(type)) return known;
    std::vector<Value> operands(inst.operands().begin(), inst.operands().end());
    for (Value& operand : operands) {
      if (module_[operand].has(Trait::Type)) operand = bare(operand);
    }
    Value result = type;
    if (inst.decorations || !std::ranges::equal(operands, inst.operands())) {
      result = module_.intern({inst.op, {}, operands});
    }
    return bare_types_[type] = result;
  }

  Stage& stage_;
  ir::Module& module_;
  Builder builder_{module_};
  /// Each variable's shadow. A pointer into one stands for itself.
  IdMap<Value, Value> shadows_;
  IdMap<Value, Value> bare_types_;
};

}  // namespace

std::vector<Value> add_shadows(Stage& stage, Values variables) {
  if (variables.empty()) return {};
  Shadows shadows(stage);
  std::vector<Value> added;
  for (const Value variable : variables) added.push_back(shadows.add(variable));
  shadows.redirect();
  stage.is_untidy = true;
  return added;
}

void edit_outputs(Stage& stage, Values outputs, const std::function<Value(Value)>& edit) {
  const std::vector<Value> shadows = add_shadows(stage, outputs);
  Builder& builder = stage.builder();
  stage.at_exits([&] {
    for (size_t i = 0; i < outputs.size(); ++i) {
      const Value type = pointee_of(stage.module(), outputs[i]);
      builder.store(outputs[i], convert(builder, edit(builder.load(shadows[i])), type));
    }
  });
}

}  // namespace sinter::stage
