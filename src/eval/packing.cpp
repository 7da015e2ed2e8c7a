// Lower lanes always take the lower bits.

#include "eval/parts.hpp"

namespace sinter::eval {
namespace {

using ir::Op;
using ir::ScalarKind;

enum class Encoding : uint8_t { Unorm, Snorm, Half };

/// One of the GLSL.std.450 formats, whose fields fill a 32-bit word.
struct Packing {
  Encoding encoding;
  uint32_t lanes;

  uint32_t field_width() const { return 32 / lanes; }
  double largest() const {
    return static_cast<double>(ir::width_mask(field_width() - (encoding == Encoding::Snorm)));
  }
  bool relates(const Shape& vector, const Shape& word) const {
    return vector == Shape{ScalarKind::Float, 32, lanes} && word == Shape{ScalarKind::Int, 32, 1};
  }
};

std::optional<Computed> bitcast(const Shape& result, const Numbers& operand) {
  const Shape& from = operand.shape;
  if (from.width * from.lanes != result.width * result.lanes) return std::nullopt;
  const uint32_t step = std::min(from.width, result.width);
  return for_each_lane(result, [&](uint32_t lane) {
    uint64_t bits = 0;
    for (uint32_t done = 0; done < result.width; done += step) {
      const uint32_t position = lane * result.width + done;
      bits |= operand.lane(position / from.width) >> position % from.width << done;
    }
    return bits;
  });
}

std::optional<Computed> pack(Packing packing, const Shape& result, const Numbers& operand) {
  if (!packing.relates(operand.shape, result)) return std::nullopt;
  FloatMath single(32);
  FloatMath half(16);
  Computed computed;
  for (uint32_t i = 0; i < packing.lanes; ++i) {
    const double x = single.read(operand.lane(i));
    if (std::isnan(x)) return std::nullopt;
    uint64_t field = 0;
    if (packing.encoding == Encoding::Half) {
      field = half.write(x);
    } else {
      const double least = packing.encoding == Encoding::Snorm ? -1 : 0;
      const double scaled = single.multiply(std::clamp(x, least, 1.0), packing.largest());
      if (scaled != std::trunc(scaled)) single.degrade(Fidelity::Approximate);
      // The device chooses which way a half goes.
      if (std::abs(scaled - std::trunc(scaled)) == 0.5) return std::nullopt;
      field = static_cast<uint64_t>(std::llround(scaled)) & ir::width_mask(packing.field_width());
    }
    computed.columns[0][0] |= field << i * packing.field_width();
  }
  // PackHalf2x16 names no rounding mode, and devices differ.
  if (half.fidelity() != Fidelity::Exact) half.degrade(Fidelity::Approximate);
  return with_fidelity(computed, std::max(single.fidelity(), half.fidelity()));
}

std::optional<Computed> unpack(Packing packing, const Shape& result, const Numbers& operand) {
  if (!packing.relates(result, operand.shape)) return std::nullopt;
  FloatMath single(32);
  FloatMath half(16);
  const uint32_t width = packing.field_width();
  const std::optional<Computed> computed = for_each_lane(result, [&](uint32_t i) {
    const uint64_t field = operand.lane(0) >> i * width & ir::width_mask(width);
    if (packing.encoding == Encoding::Half) return single.write(half.read(field));
    const double whole = packing.encoding == Encoding::Snorm
                             ? static_cast<double>(ir::sign_extend(field, width))
                             : static_cast<double>(field);
    return single.write(std::max(single.divide(whole, packing.largest()), -1.0));
  });
  return with_fidelity(computed, std::max(single.fidelity(), half.fidelity()));
}

}  // namespace

std::optional<Computed> compute_packing(Op op, const Shape& result, const Numbers& operand) {
  switch (op) {
    case Op::Bitcast:
    case Op::GlslPackDouble2x32:
    case Op::GlslUnpackDouble2x32: return bitcast(result, operand);
    case Op::GlslPackUnorm4x8: return pack({Encoding::Unorm, 4}, result, operand);
    case Op::GlslPackSnorm4x8: return pack({Encoding::Snorm, 4}, result, operand);
    case Op::GlslPackUnorm2x16: return pack({Encoding::Unorm, 2}, result, operand);
    case Op::GlslPackSnorm2x16: return pack({Encoding::Snorm, 2}, result, operand);
    case Op::GlslPackHalf2x16: return pack({Encoding::Half, 2}, result, operand);
    case Op::GlslUnpackUnorm4x8: return unpack({Encoding::Unorm, 4}, result, operand);
    case Op::GlslUnpackSnorm4x8: return unpack({Encoding::Snorm, 4}, result, operand);
    case Op::GlslUnpackUnorm2x16: return unpack({Encoding::Unorm, 2}, result, operand);
    case Op::GlslUnpackSnorm2x16: return unpack({Encoding::Snorm, 2}, result, operand);
    case Op::GlslUnpackHalf2x16: return unpack({Encoding::Half, 2}, result, operand);
    default: return std::nullopt;
  }
}

}  // namespace sinter::eval
