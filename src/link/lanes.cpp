#include "link/lanes.hpp"

#include <algorithm>

#include "analysis/memory.hpp"
#include "eval/evaluate.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "support/stack.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::BuiltIn;
using grammar::StorageClass;

/// These keep the work for each question constant.
constexpr int kMaxMoves = 16;
constexpr int kMaxDepth = 4;

/// Of what lane `index` of a lanewise instruction takes from `operand`.
Lane origin_in(const ir::Module& module, Value operand, uint32_t index) {
  return origin_of(module, {operand, facts_of(module, operand).is_vector() ? index : 0});
}

bool are_equal(const ir::Module& module, Lane a, Lane b, int depth) {
  if (a.value == b.value && a.index == b.index) return true;
  const Inst& first = module[a.value];
  const Inst& second = module[b.value];
  if (depth == 0 || first.op != second.op || first.flags != second.flags || first.decorations ||
      second.decorations || first.operand_count != second.operand_count) {
    return false;
  }
  const bool keeps_lanes = is_lanewise(first);
  if (keeps_lanes) {
    if (scalar_type(module, first.type) != scalar_type(module, second.type)) return false;
  } else if ((first.op != Op::CompositeExtract && first.op != Op::Bitcast) || a.index != b.index ||
             first.type != second.type ||
             !std::ranges::equal(first.literals(), second.literals())) {
    return false;
  }
  return std::ranges::equal(first.operands(), second.operands(), [&](Value x, Value y) {
    if (!keeps_lanes && !(facts_of(module, x).is_scalar() && facts_of(module, y).is_scalar())) {
      return x == y;
    }
    return are_equal(module, origin_in(module, x, a.index), origin_in(module, y, b.index),
                     depth - 1);
  });
}

/// A scalar constant, or null.
Value evaluate(ir::Module& module, Lane lane, int depth) {
  const Inst& inst = module[lane.value];
  if (const std::optional<LaneBits> bits = known_lanes(module, lane.value)) {
    return make_scalar(module, scalar_type(module, inst.type), (*bits)[lane.index]);
  }
  // A scalar that could be folded has been.
  if (depth == 0 || !is_lanewise(inst) || inst.decorations ||
      !facts(module, inst.type).is_vector()) {
    return {};
  }
  InlineVector<Value, kMaxLanes> operands;
  for (const Value operand : inst.operands()) {
    const Value known = evaluate(module, origin_in(module, operand, lane.index), depth - 1);
    if (!known) return {};
    operands.push_back(known);
  }
  const Op op = inst.op == Op::VectorTimesScalar ? Op::FMul : inst.op;
  return eval::evaluate(module, {op, scalar_type(module, inst.type), operands, {}, inst.flags});
}

}  // namespace

bool only_moves_lanes(const ir::Module& module, const Inst& inst) {
  switch (inst.op) {
    case Op::CompositeExtract:
      return inst.literal_count == 1 && facts_of(module, inst.operand(0)).is_vector();
    case Op::VectorShuffle:
      return facts(module, inst.type).is_vector() &&
             facts_of(module, inst.operand(0)).is_vector() &&
             facts_of(module, inst.operand(1)).is_vector();
    case Op::CompositeInsert:
      return inst.literal_count == 1 && facts(module, inst.type).is_vector();
    case Op::CompositeConstruct:
    case Op::ConstantComposite: return facts(module, inst.type).is_vector();
    default: return false;
  }
}

Lane source_of(const ir::Module& module, const Inst& inst, uint32_t index) {
  if (inst.op == Op::CompositeExtract) return {inst.operand(0), inst.literal(0)};
  if (inst.op == Op::CompositeInsert) {
    return index == inst.literal(0) ? Lane{inst.operand(0)} : Lane{inst.operand(1), index};
  }
  if (inst.op == Op::VectorShuffle) index = inst.literal(index);
  for (const Value part : inst.operands()) {
    const uint32_t lanes = facts_of(module, part).lanes;
    if (index < lanes) return {part, index};
    index -= lanes;
  }
  return {};
}

Lane origin_of(const ir::Module& module, Lane lane) {
  for (int moves = 0; moves < kMaxMoves; ++moves) {
    const Inst& inst = module[lane.value];
    if (inst.op == Op::Undef) return {};
    if (inst.decorations || !only_moves_lanes(module, inst)) break;
    lane = source_of(module, inst, lane.index);
  }
  return lane;
}

bool are_equal(const ir::Module& module, Lane a, Lane b) {
  return are_equal(module, a, b, kMaxDepth);
}

std::optional<uint64_t> constant_bits(ir::Module& module, Lane lane) {
  return known_bits(module, evaluate(module, lane, kMaxDepth));
}

// Parameters count as needed, so there are no cycles, and one walk backwards is enough.
Demand::Demand(const ir::Module& module) : module_(module), lanes_(module.value_count()) {
  code_.reserve(module.value_count());
  for_each_function(module, [&](Value /*value*/, const Inst& function) {
    walk(module, function.body(),
         [&](Value value, const Inst& /*inst*/) { code_.push_back(value); });
  });
  for (auto at = code_.rbegin(); at != code_.rend(); ++at) {
    if (!is_needed(*at)) continue;
    for_each_source(module, module[*at], lanes(*at),
                    [&](Value operand, LaneMask mask) { lanes_[operand] |= mask; });
  }
}

bool Demand::is_needed(Value value) const {
  const Inst& inst = module_[value];
  if (lanes(value) != 0) return true;
  return inst.op == Op::Load ? analysis::has_effects(module_, inst) : !inst.has(Trait::Pure);
}

Convergence::Convergence(const Stage& stage)
    : stage_(stage), module_(stage.module()), lanes_(module_.value_count()) {
  visit(stage.body());
}

bool Convergence::holds(Value value, LaneMask lanes) const {
  const Inst& inst = module_[value];
  if (!module_.is_global(value)) return (lanes_.get(value) & lanes) == lanes;
  return inst.op == Op::Variable ? is_convergent_memory(value) : inst.has(Trait::Declaration);
}

bool Convergence::is_convergent_memory(Value variable) const {
  const StorageClass storage = module_[variable].storage_class();
  if (storage == StorageClass::Uniform)
    return !facts(module_, pointee_of(module_, variable)).is_buffer_block;
  if (storage != StorageClass::Input) {
    return storage == StorageClass::UniformConstant || storage == StorageClass::PushConstant;
  }
  // A primitive never spans patches, instances, views or draws.
  const std::optional<Words> words =
      find_decoration(module_, variable, grammar::Decoration::BuiltIn);
  if (!words) return stage_.kind() == ShaderStage::TessellationEvaluation;
  switch (BuiltIn{words->front()}) {
    case BuiltIn::InstanceIndex:
    case BuiltIn::BaseInstance:
    case BuiltIn::BaseVertex:
    case BuiltIn::DrawIndex:
    case BuiltIn::ViewIndex:
    case BuiltIn::PrimitiveId:
    case BuiltIn::TessLevelInner:
    case BuiltIn::TessLevelOuter: return true;
    default: return false;
  }
}

void Convergence::visit(RegionId region) {
  if (stack_is_low()) return on_fresh_stack([&] { visit(region); });
  for (const Value value : module_.insts(region)) {
    const Inst& inst = module_[value];
    if (inst.op == Op::Jump) ++jump_counts_[inst.target()];
    if (inst.is_construct()) {
      for (const RegionId inner : module_.regions(inst)) visit(inner);
      if (inst.op == Op::If) visit_if(inst);
    }
    const bool is_function = inst.op == Op::Load
                                 ? analysis::is_plain_access(module_, inst.spec())
                                 : inst.has(Trait::Pure) && !inst.has(Trait::Convergent);
    if (!is_function || inst.op == Op::Undef) continue;
    const uint32_t count = facts(module_, inst.type).lanes;
    LaneMask result = kAllLanes;
    for (uint32_t i = 0; i < std::max(count, 1U); ++i) {
      const LaneMask lane = count > 1 ? 1U << i : kAllLanes;
      for_each_source(module_, inst, lane, [&](Value operand, LaneMask mask) {
        if (!holds(operand, mask)) result &= ~lane;
      });
    }
    lanes_[value] = result;
  }
}

/// If the condition alone decides which jump reaches the merge, every vertex takes the same.
void Convergence::visit_if(const Inst& inst) {
  const Inst& first = module_[module_[module_.first_region(inst)].last];
  const Inst& second = module_[module_[module_.second_region(inst)].last];
  const auto joins = [&](const Inst& last) {
    return last.op == Op::Jump && last.target() == inst.merge();
  };
  if (!holds(inst.condition()) || !joins(first) || !joins(second) ||
      jump_counts_.get(inst.merge()) != 2) {
    return;
  }
  for (const Value param : module_[inst.merge()].params) {
    const uint32_t at = module_[param].position();
    if (holds(first.operand(at)) && holds(second.operand(at))) lanes_[param] = kAllLanes;
  }
}

}  // namespace sinter::linker
