#include "link/mover.hpp"

#include <algorithm>

#include "analysis/lanes.hpp"
#include "analysis/layout.hpp"
#include "analysis/memory.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/import.hpp"
#include "ir/walk.hpp"
#include "stage/bindings.hpp"
#include "support/stack.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using analysis::has_word_lanes;
using analysis::layouts_of;
using analysis::MemberLayout;
using grammar::StorageClass;
using stage::Binding;
using stage::binding_of;

/// Bounds the work of comparing or copying a block's type.
constexpr int kMaxTypeParts = 1024;

/// Whether it is made of word-sized lanes alone, in structs and arrays that have a size.
bool has_plain_parts(const ir::Module& module, Value type, int& budget) {
  if (stack_is_low()) return on_fresh_stack([&] { return has_plain_parts(module, type, budget); });
  if (--budget < 0) return false;
  if (has_word_lanes(module, type)) return true;
  const Inst& inst = module[type];
  if (member_count(module, type).value_or(0) == 0) return false;
  if (inst.op == Op::TypeArray) return has_plain_parts(module, inst.operand(0), budget);
  const auto is_fine = [&](Value member) { return has_plain_parts(module, member, budget); };
  return inst.op == Op::TypeStruct && std::ranges::all_of(inst.operands(), is_fine);
}

uint32_t member_index(const ir::Module& module, const Inst& chain) {
  return static_cast<uint32_t>(known_index(module, chain.indices().front()).value_or(0));
}

/// Of an instruction in the entry point. Only a fragment shader can end inside a call.
bool may_end_invocation(const Stage& stage, const Inst& inst) {
  const auto may_end = [&](const Inst& each) {
    if (each.op == Op::FunctionCall) return stage.kind() == ShaderStage::Fragment;
    return each.has(Trait::Terminator) && each.op != Op::Jump;
  };
  if (!inst.is_construct()) return may_end(inst);
  for (const RegionId region : stage.module().regions(inst)) {
    if (any_inst(stage.module(), region, may_end)) return true;
  }
  return false;
}

}  // namespace

bool Mover::can_copy_operation(const Inst& inst) const {
  if (!inst.has(Trait::Pure) || inst.is_guarded() || inst.has(Trait::Convergent) ||
      inst.decorations || inst.flags.has({Flag::NoContraction, Flag::NonUniform}) ||
      !has_word_lanes(source_, inst.type)) {
    return false;
  }
  switch (inst.op) {
    case Op::FmaKHR: return false;
    // Only newer versions of SPIR-V let one condition choose a whole vector.
    case Op::Select:
      return facts(source_, inst.type).lanes == facts_of(source_, inst.operand(0)).lanes;
    case Op::Bitcast:
    case Op::Any:
    case Op::All:
    case Op::Dot:
    case Op::VectorTimesMatrix:
    case Op::MatrixTimesVector:
    case Op::MatrixTimesMatrix:
    case Op::GlslCross:
    case Op::GlslDistance:
    case Op::GlslLength:
    case Op::GlslNormalize: return true;
    default: return analysis::only_copies(inst.op) || analysis::is_lanewise(source_, inst);
  }
}

bool Mover::can_copy_leaf(Value value) {
  if (stack_is_low()) return on_fresh_stack([&] { return can_copy_leaf(value); });
  const Inst& inst = source_[value];
  if (!has_word_lanes(source_, inst.type) || inst.decorations) return false;
  if (inst.op == Op::Undef) return true;
  if (inst.has(Trait::Constant)) {
    return std::ranges::all_of(inst.operands(), [&](Value part) { return can_copy_leaf(part); });
  }
  if (inst.op != Op::Load || !analysis::is_plain_access(source_, inst.spec())) return false;
  if (!layout_.all && layout_.bindings.empty() && layout_.push_constant_ranges.empty())
    return false;
  const Inst& chain = source_[inst.pointer()];
  if (!chain.is_access_chain() || source_[chain.pointer()].op != Op::Variable) return false;
  const Value block = pointee_of(source_, chain.pointer());
  if (source_[block].op != Op::TypeStruct || chain.indices().empty()) return false;
  if (!is_fixed_path(source_, block, chain.indices())) return false;
  const uint32_t index = member_index(source_, chain);
  const auto [entry, is_new] = members_.try_emplace({chain.pointer(), index});
  if (is_new && is_visible(chain.pointer())) entry->second = find_member(chain.pointer(), index);
  // A buffer need be bound, and long enough, only if the shader gets as far as reading it.
  return entry->second && (source_[chain.pointer()].storage_class() == StorageClass::PushConstant ||
                           is_always_run(value));
}

bool Mover::is_always_run(Value load) {
  if (source_[load].parent != from_.body()) return false;
  if (!always_run_) {
    always_run_.emplace(source_.value_count());
    for (const Value value : source_.insts(from_.body())) {
      if (may_end_invocation(from_, source_[value])) break;
      always_run_->insert(value);
    }
  }
  return always_run_->contains(load);
}

bool Mover::is_visible(Value variable) const {
  const StorageClass storage = source_[variable].storage_class();
  const bool is_uniform = analysis::is_uniform_buffer(source_, variable);
  const Value block = pointee_of(source_, variable);
  int budget = kMaxTypeParts;
  if (!is_uniform && storage != StorageClass::PushConstant) return false;
  if (!has_plain_parts(source_, block, budget)) return false;
  if (layout_.all) return true;
  const auto stage = static_cast<uint32_t>(to_.kind());
  if (is_uniform) {
    return std::ranges::any_of(layout_.bindings, [&](const PipelineLayout::Binding& binding) {
      return Binding{binding.set, binding.binding} == binding_of(source_, variable) &&
             (binding.stage_flags & stage) != 0;
    });
  }
  // Vulkan wants the whole block inside the stage's range.
  const uint32_t start =
      std::ranges::min(layouts_of(source_, block), {}, &MemberLayout::offset).offset;
  return std::ranges::any_of(layout_.push_constant_ranges, [&](const auto& range) {
    return (range.stage_flags & stage) != 0 && range.offset <= start &&
           analysis::size_of(source_, block) <= uint64_t{range.offset} + range.size;
  });
}

std::optional<Mover::Member> Mover::find_member(Value variable, uint32_t index) const {
  const StorageClass storage = source_[variable].storage_class();
  const Value block = pointee_of(source_, variable);
  const MemberLayout wanted = layouts_of(source_, block)[index];
  Value twin;
  for (const Value other : declarations_of(target_, Op::Variable)) {
    if (target_[other].storage_class() != storage ||
        binding_of(target_, other) != binding_of(source_, variable)) {
      continue;
    }
    // A stage may use only one block of push constants, and tools expect the same of a binding.
    if (twin) return std::nullopt;
    twin = other;
  }
  if (!twin) return Member{{}, index};
  const Value type = pointee_of(target_, twin);
  if (target_[type].op != Op::TypeStruct || facts(target_, type).is_buffer_block ||
      target_[twin].flags.has(Flag::RelaxedPrecision)) {
    return std::nullopt;
  }
  const std::vector<MemberLayout> layouts = layouts_of(target_, type);
  for (uint32_t i = 0; i < layouts.size(); ++i) {
    if (layouts[i] == wanted && analysis::have_same_layout(source_, source_[block].operand(index),
                                                           target_, target_[type].operand(i))) {
      return Member{twin, i};
    }
  }
  return std::nullopt;
}

Value Mover::copy(Builder& builder, Value value, Copies& copies) {
  for (const auto& [original, known] : copies) {
    if (original == value) return known;
  }
  const Inst& inst = source_[value];
  if (inst.op == Op::Undef || inst.has(Trait::Constant))
    return import_declaration(target_, source_, value);
  Value result;
  if (inst.op == Op::Load) {
    result = copy_load(builder, inst);
  } else {
    std::vector<Value> operands;
    for (const Value operand : inst.operands()) {
      operands.push_back(copy(builder, source_.resolve(operand), copies));
    }
    result = builder.build(inst.op, import_declaration(target_, source_, inst.type), operands,
                           inst.literals());
  }
  copies.emplace_back(value, result);
  return result;
}

Value Mover::copy_load(Builder& builder, const Inst& load) {
  const Inst& chain = source_[load.pointer()];
  const Value original = chain.pointer();
  const StorageClass storage = source_[original].storage_class();
  Member member = members_[{original, member_index(source_, chain)}].value_or(Member());
  if (!member.variable && !declared_.get(original)) {
    declared_[original] = to_.add_variable(
        storage, import_declaration(target_, source_, pointee_of(source_, original)));
    import_annotations(target_, declared_.get(original), source_, original);
  }
  if (!member.variable) member.variable = declared_.get(original);
  to_.use_variable(member.variable);
  std::vector<Value> operands = {make_uint(target_, member.index)};
  for (const Value index : chain.indices().subspan(1)) {
    operands.push_back(
        make_uint(target_, static_cast<uint32_t>(known_index(source_, index).value_or(0))));
  }
  return builder.load(stage::address(builder, member.variable, operands));
}

}  // namespace sinter::linker
