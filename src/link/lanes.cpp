#include "link/lanes.hpp"

#include <algorithm>

#include "analysis/memory.hpp"
#include "eval/evaluate.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::BuiltIn;
using grammar::StorageClass;

/// Keeps the work for each question constant.
constexpr int kMaxDepth = 4;

/// Of what lane `index` of a lanewise instruction takes from `operand`.
Lane origin_in(const ir::Module& module, Value operand, uint32_t index) {
  return origin_of(module, analysis::lane_of(module, operand, index));
}

bool are_equal(const ir::Module& module, Lane a, Lane b, int depth) {
  if (a == b) return true;
  const Inst& first = module[a.value];
  const Inst& second = module[b.value];
  if (depth == 0 || first.op != second.op || first.flags != second.flags || first.decorations ||
      second.decorations || first.operand_count != second.operand_count) {
    return false;
  }
  const bool keeps_lanes =
      analysis::is_lanewise(module, first) && analysis::is_lanewise(module, second);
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
  if (depth == 0 || !analysis::is_lanewise(module, inst) || inst.decorations ||
      !facts(module, inst.type).is_vector()) {
    return {};
  }
  InlineVector<Value, kMaxLanes> operands;
  for (const Value operand : inst.operands()) {
    const Value known = evaluate(module, origin_in(module, operand, lane.index), depth - 1);
    if (!known) return {};
    operands.push_back(known);
  }
  const Op op = analysis::lane_op(inst.op);
  return eval::evaluate(module, {op, scalar_type(module, inst.type), operands, {}, inst.flags});
}

bool is_convergent_memory(const Stage& stage, Value variable) {
  const ir::Module& module = stage.module();
  const StorageClass storage = module[variable].storage_class();
  if (analysis::is_uniform_buffer(module, variable)) return true;
  if (storage != StorageClass::Input) {
    return storage == StorageClass::UniformConstant || storage == StorageClass::PushConstant;
  }
  // A primitive never spans patches, instances, views or draws.
  const std::optional<BuiltIn> which = built_in_of(module, variable);
  if (!which) return stage.kind() == ShaderStage::TessellationEvaluation;
  switch (*which) {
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

}  // namespace

bool are_equal(const ir::Module& module, Lane a, Lane b) {
  return are_equal(module, a, b, kMaxDepth);
}

std::optional<uint64_t> constant_bits(ir::Module& module, Lane lane) {
  return known_bits(module, evaluate(module, lane, kMaxDepth));
}

Demand::Demand(const ir::Module& module)
    : Liveness(module, [&](Value /*value*/, const Inst& inst) {
        return analysis::acts_or_branches(module, inst);
      }) {}

Convergence::Convergence(const Stage& stage)
    : Uniformity(stage.module(),
                 [&](Value global) { return is_convergent_memory(stage, global); }) {}

}  // namespace sinter::linker
