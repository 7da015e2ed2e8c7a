#include "analysis/cost.hpp"

#include <algorithm>
#include <bit>

#include "ir/constants.hpp"

namespace sinter::analysis {

using namespace ir;

namespace {

constexpr uint32_t kImageCost = 8;
/// Of making a struct, an array or anything else whose size is not counted.
constexpr uint32_t kLargeCost = 16;

/// Of each lane of a lanewise instruction.
uint32_t lane_cost(const Module& module, const Inst& inst) {
  switch (inst.op) {
    // These only modify an operand of the next instruction.
    case Op::FNegate:
    case Op::GlslFAbs:
    case Op::LogicalNot: return 0;
    case Op::GlslFMix:
    case Op::GlslFClamp:
    case Op::GlslStep: return 2;
    case Op::GlslSmoothStep: return kSlowCost + 6;
    case Op::GlslPow:
    case Op::FMod:
    case Op::FRem: return 2 * kSlowCost + 1;
    case Op::GlslAsin:
    case Op::GlslAcos:
    case Op::GlslAtan:
    case Op::GlslAtan2: return 16;
    case Op::UDiv:
    case Op::SDiv:
    case Op::UMod:
    case Op::SMod:
    case Op::SRem: return is_constant(module[inst.operand(1)]) ? 4 : 24;
    default: return inst.has(Trait::Costly) ? kSlowCost : 1;
  }
}

}  // namespace

uint32_t cost_of(const Module& module, const Inst& inst, LaneMask lanes) {
  const bool computes = inst.operand_count != 0 && inst.op != Op::Param && inst.op != Op::Load;
  if (!computes || only_copies(inst.op) || inst.op == Op::Bitcast) return 0;
  const uint32_t count = lane_count(module, inst.type);
  if (count == 0) return facts(module, inst.type).is_data ? kLargeCost : 0;
  const auto wanted = static_cast<uint32_t>(std::popcount(lanes & first_lanes(count)));
  if (is_lanewise(module, inst)) return wanted * lane_cost(module, inst);
  // OpenCL's accurate functions are long routines.
  if (inst.has(Trait::Costly)) return count * kLargeCost;
  const uint32_t width = lanes_in(module, inst.operand(0));
  switch (inst.op) {
    case Op::VectorTimesMatrix: return wanted * width;
    case Op::MatrixTimesVector:
    case Op::MatrixTimesMatrix:
      return wanted * column_facts(module, module[inst.operand(1)].type).lanes;
    case Op::GlslDeterminant:
    case Op::GlslMatrixInverse: return 8 * width;
    case Op::GlslCross:
    case Op::GlslNormalize:
    case Op::GlslReflect:
    case Op::GlslRefract: return 2 * width + kSlowCost;
    default: return width == 0 ? kImageCost : std::max(width, count);
  }
}

}  // namespace sinter::analysis
