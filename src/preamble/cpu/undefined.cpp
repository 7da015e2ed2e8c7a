#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "eval/elementary.hpp"
#include "preamble/cpu/program.hpp"

namespace sinter::preamble::cpu {
namespace {

using ir::Op;

/// The IEEE result, or that of the formula by which GPUs compute it.
float usual_float(Op op, float x, float y, float z) {
  switch (op) {
    case Op::GlslRound: return std::nearbyint(x);
    case Op::GlslLog:
    case Op::GlslLog2: return static_cast<float>(eval::elementary::log2(x));
    case Op::GlslInverseSqrt: return 1 / std::sqrt(x);
    case Op::GlslAtanh: return static_cast<float>(eval::elementary::atanh(x));
    case Op::GlslPow: return static_cast<float>(eval::elementary::pow(x, y));
    case Op::GlslAtan2: return static_cast<float>(eval::elementary::atan2(x, y));
    case Op::GlslFClamp:
    case Op::GlslNClamp: return std::fmin(std::fmax(x, y), z);
    case Op::GlslSmoothStep: {
      const float t = std::fmin(std::fmax((z - x) / (y - x), 0.0F), 1.0F);
      return t * t * (3 - 2 * t);
    }
    default: return std::numeric_limits<float>::quiet_NaN();
  }
}

/// Each field is rounded to the nearest even number.
uint32_t usual_packing(const eval::Numbers& vector, bool is_signed) {
  const uint32_t width = 32 / std::max(2U, vector.shape.lanes);
  const auto largest = static_cast<float>(ir::width_mask(width - (is_signed ? 1 : 0)));
  uint64_t word = 0;
  for (uint32_t lane = 0; lane < vector.shape.lanes; ++lane) {
    const auto x = std::bit_cast<float>(static_cast<uint32_t>(vector.lane(lane)));
    const float scaled = std::fmin(std::fmax(x, is_signed ? -1.0F : 0.0F), 1.0F) * largest;
    word |= (static_cast<uint64_t>(std::lrint(scaled)) & ir::width_mask(width)) << lane * width;
  }
  return static_cast<uint32_t>(word);
}

template <class Integer>
uint32_t saturated(float x) {
  using Limits = std::numeric_limits<Integer>;
  const double whole = std::isnan(x) ? 0 : std::clamp<double>(x, Limits::min(), Limits::max());
  return static_cast<uint32_t>(static_cast<Integer>(whole));
}

}  // namespace

uint32_t usual_result(Op op, std::span<const eval::Numbers> operands) {
  const auto word = [&](size_t i) {
    return i < operands.size() ? static_cast<uint32_t>(operands[i].lane(0)) : 0;
  };
  const auto real = [&](size_t i) { return std::bit_cast<float>(word(i)); };
  const auto integer = [&](size_t i) { return static_cast<int32_t>(word(i)); };
  switch (op) {
    case Op::ConvertFToS: return saturated<int32_t>(real(0));
    case Op::ConvertFToU: return saturated<uint32_t>(real(0));
    case Op::ShiftLeftLogical: return word(0) << word(1) % 32;
    case Op::ShiftRightLogical: return word(0) >> word(1) % 32;
    case Op::ShiftRightArithmetic: return static_cast<uint32_t>(integer(0) >> word(1) % 32);
    case Op::GlslUClamp:
    case Op::GlslSClamp: return word(2);
    case Op::GlslLdexp: return std::bit_cast<uint32_t>(std::ldexp(real(0), integer(1)));
    case Op::GlslPackUnorm4x8:
    case Op::GlslPackUnorm2x16: return usual_packing(operands[0], false);
    case Op::GlslPackSnorm4x8:
    case Op::GlslPackSnorm2x16: return usual_packing(operands[0], true);
    default: break;
  }
  if (operands[0].shape.kind != ir::ScalarKind::Float) return 0;
  return std::bit_cast<uint32_t>(usual_float(op, real(0), real(1), real(2)));
}

}  // namespace sinter::preamble::cpu
