#include "rewrite/shadows.hpp"

#include <algorithm>

#include "ir/control.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::rewrite {
namespace {

using namespace ir;
using grammar::StorageClass;

/// if c { return };  B;  return   =>   scope { if c { exit };  B;  exit };  return
Value join_returns(ir::Module& module, RegionId body, Values returns) {
  Value first;
  for (const Value value : module.insts(body)) {
    if (!module[value].is_construct()) continue;
    if (height_of(module, module[value]) >= kMaxNesting) return {};
    if (!first) first = value;
  }
  Builder builder(module);
  builder.move_before(first);
  const Inst& scope = module[builder.construct(Op::Scope)];
  module.splice(first, module.first_region(scope), {});
  for (const Value exit : returns) {
    module.edit(exit).op = Op::Jump;
    module.edit(exit).link = scope.merge().index();
  }
  builder.move_to_end(body);
  return builder.insert({Op::Return});
}

}  // namespace

std::optional<std::vector<Value>> find_exits(Stage& stage) {
  ir::Module& module = stage.module();
  std::vector<Value> exits;
  const auto collect = [&](RegionId body, Op first, Op second) {
    walk(module, body, [&](Value value, const Inst& inst) {
      if (inst.op == first || inst.op == second) exits.push_back(value);
    });
  };
  if (stage.kind() == ShaderStage::Geometry) {
    for_each_function(module, [&](Value /*value*/, const Inst& function) {
      collect(function.body(), Op::EmitVertex, Op::EmitStreamVertex);
    });
    return exits;
  }
  collect(stage.body(), Op::Return, Op::Return);
  if (exits.size() <= 1) return exits;
  const Value joined = join_returns(module, stage.body(), exits);
  if (!joined) return std::nullopt;
  return std::vector{joined};
}

Value Shadows::add(Value variable) {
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

void Shadows::redirect() {
  for_each_function(module_, [&](Value /*value*/, const Inst& function) {
    ir::rewrite(module_, function.body(), [&](Value value, const Inst& inst) {
      const auto is_shadowed = [&](Value operand) { return bool(shadows_.get(operand)); };
      if (std::ranges::any_of(inst.operands(), is_shadowed)) redirect(value, inst);
    });
  });
  shadows_ = IdMap<Value, Value>();
}

void Shadows::redirect(Value value, const Inst& inst) {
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
    if (const auto mode = decoration_value(module_, stored, grammar::Decoration::FPRoundingMode)) {
      if (grammar::FPRoundingMode{*mode} != grammar::FPRoundingMode::RTE)
        unsupported("an output that is rounded towards zero");
      module_.edit(stored).decorations = {};
    }
    module_.set_operand(value, 1, convert(builder_, stored, type));
  } else if (inst.op == Op::Load && inst.type != type) {
    module_.replace(value, convert(builder_, builder_.load(inst.pointer()), inst.type));
  } else if (inst.op == Op::CopyMemory) {
    builder_.store(inst.pointer(), convert(builder_, builder_.load(inst.operand(1)), type));
    module_.remove(value);
  }
}

Value Shadows::widened(Value type) {
  const TypeFacts number = facts(module_, type);
  const Value scalar = number.kind == ScalarKind::Float
                           ? module_.intern({Op::TypeFloat, {}, {}, {32}})
                           : int_type(module_, 32, number.is_signed);
  return vector_type(module_, scalar, number.lanes);
}

Value Shadows::bare(Value type) {
  if (stack_is_low()) return on_fresh_stack([&] { return bare(type); });
  const Inst& inst = module_[type];
  if (inst.op != Op::TypeStruct && inst.op != Op::TypeArray) {
    const TypeFacts number = facts(module_, type);
    return number.kind != ScalarKind::None && !number.is_data ? widened(type) : type;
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

Value Shadows::convert(Builder& builder, Value value, Value type) {
  if (stack_is_low()) return on_fresh_stack([&] { return convert(builder, value, type); });
  if (module_[value].type == type) return value;
  if (const TypeFacts number = facts(module_, type); number.kind != ScalarKind::None) {
    const Op integer = number.is_signed ? Op::SConvert : Op::UConvert;
    return builder.insert(
        {number.kind == ScalarKind::Float ? Op::FConvert : integer, type, {value}});
  }
  std::vector<Value> members(member_count(module_, type).value_or(0));
  for (uint32_t i = 0; i < members.size(); ++i) {
    members[i] = convert(builder, builder.extract(value, i), member_type(module_, type, i));
  }
  return builder.build(Op::CompositeConstruct, type, members);
}

}  // namespace sinter::rewrite
