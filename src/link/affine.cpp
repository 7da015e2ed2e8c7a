#include "link/affine.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "eval/compute.hpp"
#include "ir/constants.hpp"
#include "link/lanes.hpp"

namespace sinter::linker {
namespace {

using namespace ir;

/// How large each lane may be. Empty if nothing is known.
std::vector<double> lane_bounds(const ir::Module& module, const AffineOperand& operand) {
  const TypeFacts type = facts_of(module, operand.value);
  if (operand.is_interpolated) return std::vector<double>(type.lanes, operand.bound);
  const std::optional<LaneBits> lanes = known_lanes(module, operand.value);
  std::vector<double> bounds;
  for (uint32_t i = 0; lanes && type.kind == ScalarKind::Float && i < type.lanes; ++i) {
    bounds.push_back(std::abs(eval::decode_float((*lanes)[i], type.width)));
  }
  return bounds;
}

}  // namespace

double affine_bound(const ir::Module& module, const Inst& inst,
                    std::span<const AffineOperand> operands) {
  if (inst.op == Op::Select || analysis::moves_vector_lanes(module, inst.spec())) {
    if (inst.op == Op::Select && operands[0].is_interpolated) return kUnbounded;
    double most = 0;
    for (const AffineOperand& operand : operands.subspan(inst.op == Op::Select ? 1 : 0)) {
      if (module[operand.value].op == Op::Undef) continue;
      // A constant lane would come out of interpolation only nearly the same.
      most = std::max(most, operand.is_interpolated ? operand.bound : kUnbounded);
    }
    return most;
  }

  std::vector<std::vector<double>> lanes;
  for (const AffineOperand& operand : operands) {
    if (lanes.emplace_back(lane_bounds(module, operand)).empty()) return kUnbounded;
  }
  const auto most = [&](size_t i) { return std::ranges::max(lanes[i]); };
  const bool is_quadratic =
      operands.size() > 1 && operands[0].is_interpolated && operands[1].is_interpolated;
  switch (inst.op) {
    case Op::FNegate: return most(0);
    case Op::FAdd:
    case Op::FSub: return most(0) + most(1);
    case Op::FMul:
    case Op::VectorTimesScalar: return is_quadratic ? kUnbounded : most(0) * most(1);
    case Op::GlslFma: return is_quadratic ? kUnbounded : most(0) * most(1) + most(2);
    case Op::FDiv:
      return operands[1].is_interpolated ? kUnbounded : most(0) / std::ranges::min(lanes[1]);
    case Op::Dot:
      if (is_quadratic) return kUnbounded;
      return std::inner_product(lanes[0].begin(), lanes[0].end(), lanes[1].begin(), 0.0);
    default: return kUnbounded;
  }
}

}  // namespace sinter::linker
