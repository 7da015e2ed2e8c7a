#include "preamble/origins.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/memory.hpp"
#include "eval/compute.hpp"
#include "ir/constants.hpp"
#include "ir/walk.hpp"

namespace sinter::preamble {

using namespace ir;

namespace {

/// Whether it has a jump at zero, or its domain ends there.
bool has_edge_at_zero(const ir::Module& module, const Inst& inst) {
  using enum Op;
  constexpr std::array kOps = {
      ConvertFToS, ConvertFToU,     FMod,    FRem,     GlslCeil, GlslFloor, GlslFract,
      GlslFSign,   GlslInverseSqrt, GlslLog, GlslLog2, GlslPow,  GlslSqrt,  GlslStep};
  return facts(module, inst.type).kind == ScalarKind::Bool ||
         std::ranges::find(kOps, inst.op) != kOps.end();
}

bool passes_zero_on(Op op) {
  using enum Op;
  constexpr std::array kOps = {FDiv,     FMul,     FNegate, GlslFMax,
                               GlslFMin, GlslFMix, Select,  VectorTimesScalar};
  return std::ranges::find(kOps, op) != kOps.end();
}

}  // namespace

Size size_of(double constant) {
  constexpr double kModerate = 256;
  constexpr double kExtreme = 0x1p40;
  const double size = std::abs(constant);
  if (size == 0 || (size >= 1 / kExtreme && size <= kModerate)) return Size::Moderate;
  const bool is_large = std::isinf(size) || (size > kModerate && size <= kExtreme);
  return is_large ? Size::Large : Size::Extreme;
}

Origins::Origins(const ir::Module& module, const Twins& twins) : module_(module), twins_(twins) {
  std::vector<Value> computed;
  for_each_function(module, [&](Value /*value*/, const Inst& function) {
    walk(module, function.body(), [&](Value value, const Inst& inst) {
      sizes_[value] = size_of_result(inst);
      if (trace_moves(value, inst)) return;
      count_uses(value, inst);
      computed.push_back(value);
    });
  });
  for (size_t i = computed.size(); i-- != 0;) {
    count_coordinates(computed[i], module[computed[i]]);
    mark_zeros(computed[i], module[computed[i]]);
  }
}

OriginId Origins::find(Value value, uint32_t lane) {
  const uint32_t count = lanes_in(module_, value);
  if (first_lane_.get(value) == 0) {
    first_lane_[value] = static_cast<uint32_t>(lanes_.size());
    for (uint32_t i = 0; i < count; ++i) {
      lanes_.emplace_back(static_cast<uint32_t>(origins_.size()));
      origins_.push_back({{value, i}});
    }
  }
  return lanes_[first_lane_.get(value) + (count == 1 ? 0 : lane)];
}

bool Origins::is_uniform(OriginId id) const {
  const Source source = (*this)[id].source;
  return is_constant(module_[source.value]) || twins_.get(source.value, source.lane);
}

bool Origins::is_splat(Value value) {
  const std::optional<LaneBits> known = known_lanes(module_, value);
  for (uint32_t lane = 1; lane < lanes_in(module_, value); ++lane) {
    if (known ? (*known)[lane] != (*known)[0] : find(value, lane) != find(value, 0)) return false;
  }
  return true;
}

Size Origins::size(Value value, bool is_inverted) const {
  if (!module_.is_global(value)) {
    return std::max(sizes_.get(value).value_or(Size::Large),
                    is_inverted ? Size::Large : Size::Moderate);
  }
  const std::optional<LaneBits> known = known_lanes(module_, value);
  const TypeFacts type = facts_of(module_, value);
  if (!known) return is_inverted ? Size::Large : Size::Moderate;
  Size most = Size::Moderate;
  if (type.kind != ScalarKind::Float || type.width != 32) return most;
  for (const uint64_t bits : *known) {
    const double lane = eval::decode_float(bits, 32);
    most = std::max(most, size_of(is_inverted ? 1 / lane : lane));
  }
  return most;
}

Size Origins::size_of_result(const Inst& inst) const {
  Size most = Size::Moderate;
  for (const Value operand : inst.operands()) most = std::max(most, size(operand));
  switch (inst.op) {
    case Op::Load: {
      using enum grammar::StorageClass;
      const grammar::StorageClass storage = analysis::storage_of(module_, inst.pointer());
      const bool is_data =
          storage == Uniform || storage == PushConstant || storage == UniformConstant;
      return is_data ? Size::Moderate : Size::Large;
    }
    case Op::FDiv: return std::max(size(inst.operand(0)), size(inst.operand(1), true));
    case Op::GlslSin:
    case Op::GlslCos: return Size::Moderate;
    case Op::Bitcast:
    case Op::GlslLdexp:
    case Op::GlslMatrixInverse:
    case Op::GlslNormalize:
    case Op::GlslUnpackHalf2x16: return std::max(most, Size::Large);
    default:
      return inst.has(Trait::Pure) && !inst.has(Trait::Costly) ? most : std::max(most, Size::Large);
  }
}

/// Returns whether `inst` does nothing but move lanes.
bool Origins::trace_moves(Value value, const Inst& inst) {
  const auto sources = moved_lanes(module_, inst);
  InlineVector<OriginId, kMaxScalars> moved;
  for (const Source& source : sources) {
    if (source.value) moved.push_back(find(source.value, source.lane));
  }
  if (moved.empty() || moved.size() != sources.size() || inst.decorations) return false;
  first_lane_[value] = static_cast<uint32_t>(lanes_.size());
  lanes_.insert(lanes_.end(), moved.begin(), moved.end());
  return true;
}

void Origins::count_uses(Value value, const Inst& inst) {
  const bool by_lane = is_lanewise(module_, inst);
  const bool by_matrix = inst.op == Op::MatrixTimesVector || inst.op == Op::VectorTimesMatrix;
  for (uint32_t i = 0; i < inst.operand_count; ++i) {
    const Value operand = inst.operand(i);
    const uint32_t count = lanes_in(module_, by_lane ? value : operand);
    const uint32_t times = by_matrix && count != 0 && facts_of(module_, operand).is_vector()
                               ? lanes_in(module_, value)
                               : 1;
    for (uint32_t lane = 0; lane < count; ++lane) {
      const bool is_scaled = scales(inst, i, lane);
      const bool is_added = by_lane && (inst.op == Op::FAdd || inst.op == Op::FSub) &&
                            !is_uniform(find(inst.operand(1 - i), lane));
      Origin& origin = edit(operand, lane);
      origin.additions += is_added ? 1 : 0;
      origin.uses += times;
      origin.scalings += is_scaled ? times : 0;
    }
  }
}

bool Origins::scales(const Inst& inst, uint32_t operand, uint32_t lane) {
  switch (inst.op) {
    case Op::GlslSin:
    case Op::GlslCos:
    case Op::GlslExp: return true;
    case Op::FDiv: return operand == 0 && is_constant(module_[inst.operand(1)]);
    case Op::FMul:
    case Op::VectorTimesScalar:
    case Op::Dot:
    case Op::MatrixTimesVector:
    case Op::VectorTimesMatrix: {
      const Value other = inst.operand(1 - operand);
      if (lane >= lanes_in(module_, other) && lanes_in(module_, other) != 1) return false;
      const OriginId factor = find(other, lane);
      return is_uniform(factor) && size(factor) == Size::Moderate;
    }
    default: return false;
  }
}

void Origins::count_coordinates(Value value, const Inst& inst) {
  if (inst.operand_count < 2) return;
  if (module_[module_[inst.operand(0)].type].op == Op::TypeSampledImage) {
    for (uint32_t lane = 0; lane < lanes_in(module_, inst.operand(1)); ++lane) {
      ++edit(inst.operand(1), lane).coordinates;
    }
  } else if ((inst.op == Op::FAdd || inst.op == Op::FSub) && is_lanewise(module_, inst)) {
    for (uint32_t lane = 0; lane < lanes_in(module_, value); ++lane) {
      if (!edit(value, lane).is_coordinate()) continue;
      for (const Value operand : inst.operands()) ++edit(operand, lane).coordinates;
    }
  }
}

void Origins::mark_zeros(Value value, const Inst& inst) {
  const bool has_edge = has_edge_at_zero(module_, inst);
  if ((!has_edge && !passes_zero_on(inst.op)) || !is_lanewise(module_, inst)) return;
  for (uint32_t lane = 0; lane < lanes_in(module_, value); ++lane) {
    if (!has_edge && !edit(value, lane).zero_matters) continue;
    for (const Value operand : inst.operands()) edit(operand, lane).zero_matters = true;
  }
}

}  // namespace sinter::preamble
