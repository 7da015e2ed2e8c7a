// Whatever supplies only lanes that nothing needs is cut off:
//
//     %v = insert %x, %u, 3;  shuffle %v, 0 1 2         =>   shuffle %u, 0 1 2
//     %v = construct %a, %b;  %w = %v + %v;  %w.x       =>   %v = construct %a, undef

#include "opt/trim_lanes.hpp"

#include <algorithm>
#include <vector>

#include "analysis/liveness.hpp"
#include "ir/constants.hpp"
#include "ir/walk.hpp"

namespace sinter::opt {
namespace {

using namespace ir;
using analysis::LaneMask;

/// Whether it is vector arithmetic that may be left with undefined lanes. All else is taken to be
/// needed, since even dead code must not be given an undefined divisor, index or condition.
bool takes_undefined_lanes(const Module& module, const Inst& inst) {
  const TypeFacts type = facts(module, inst.type);
  if (!type.is_vector() || !type.is_data || inst.decorations || inst.is_guarded()) return false;
  return analysis::is_lanewise(module, inst) || analysis::moves_vector_lanes(module, inst.spec());
}

/// False only if `vector` is computed from no move that has anything to cut off.
bool may_lead_to_move(const Module& module, Value vector, int depth) {
  const Inst& inst = module[vector];
  if (!facts(module, inst.type).is_vector() || module.is_global(vector)) return false;
  if (inst.op == Op::Param) return true;
  if (!takes_undefined_lanes(module, inst)) return false;
  const auto leads_on = [&](Value operand) { return may_lead_to_move(module, operand, depth - 1); };
  if (inst.op == Op::VectorShuffle && inst.operand(0) == inst.operand(1))
    return depth == 0 || leads_on(inst.operand(0));
  return analysis::only_copies(inst.op) || depth == 0 ||
         std::ranges::any_of(inst.operands(), leads_on);
}

/// Every unneeded lane starts at a move that passes over it.
bool may_drop_lanes(const Module& module, const Inst& inst) {
  constexpr int kDepth = 4;
  switch (inst.op) {
    case Op::CompositeExtract: return may_lead_to_move(module, inst.operand(0), kDepth);
    case Op::CompositeInsert: return may_lead_to_move(module, inst.insert_base(), kDepth);
    case Op::VectorShuffle:
      return may_lead_to_move(module, inst.operand(0), kDepth) ||
             (inst.operand(1) != inst.operand(0) &&
              may_lead_to_move(module, inst.operand(1), kDepth));
    default: return false;
  }
}

/// Returns whether `move`, which builds a vector, was replaced.
bool trim(Module& module, Value move, LaneMask lanes) {
  const Inst& inst = module[move];
  InlineVector<Value, kMaxLanes> sources;
  analysis::for_each_source(module, inst, lanes,
                            [&](Value source, LaneMask /*mask*/) { sources.push_back(source); });
  const auto is_needed = [&](Value operand) { return std::ranges::count(sources, operand) != 0; };
  if (inst.op == Op::CompositeInsert && !is_needed(inst.inserted_part())) {
    if (inst.flags.has(Flag::NonUniform)) return false;
    module.replace(move, inst.insert_base());
    return true;
  }
  for (uint32_t i = 0; i < inst.operand_count; ++i) {
    const Inst& operand = module[inst.operand(i)];
    const bool is_free = module.is_global(inst.operand(i)) && operand.op != Op::Replaced;
    if (is_free || is_needed(inst.operand(i))) continue;
    module.set_operand(move, i, make_undef(module, operand.type));
  }
  return false;
}

}  // namespace

void trim_lanes(Module& module) {
  if (!any_inst(module, [&](const Inst& inst) { return may_drop_lanes(module, inst); })) return;
  std::vector<Value> moves;
  const analysis::Liveness live(module, [&](Value value, const Inst& inst) {
    if (!takes_undefined_lanes(module, inst)) return true;
    if (analysis::only_copies(inst.op)) moves.push_back(value);
    return false;
  });
  bool replaced = false;
  for (const Value move : moves) {
    if (live.is_needed(move)) replaced |= trim(module, move, live.lanes(move));
  }
  if (replaced) resolve_uses(module);
}

}  // namespace sinter::opt
