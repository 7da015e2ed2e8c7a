#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "device/vulkan.hpp"
#include "tests/blend/model/equations.hpp"

namespace sinter::test::blend {
namespace {

double factor(std::uint32_t which, const Operands& in, int c) {
  switch (which) {
    case VK_BLEND_FACTOR_ZERO: return 0;
    case VK_BLEND_FACTOR_ONE: return 1;
    case VK_BLEND_FACTOR_SRC_COLOR: return in.source[c];
    case VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR: return 1 - in.source[c];
    case VK_BLEND_FACTOR_DST_COLOR: return in.destination[c];
    case VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR: return 1 - in.destination[c];
    case VK_BLEND_FACTOR_SRC_ALPHA: return in.source[kAlpha];
    case VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA: return 1 - in.source[kAlpha];
    case VK_BLEND_FACTOR_DST_ALPHA: return in.destination[kAlpha];
    case VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA: return 1 - in.destination[kAlpha];
    case VK_BLEND_FACTOR_CONSTANT_COLOR: return in.constant[c];
    case VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR: return 1 - in.constant[c];
    case VK_BLEND_FACTOR_CONSTANT_ALPHA: return in.constant[kAlpha];
    case VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA: return 1 - in.constant[kAlpha];
    case VK_BLEND_FACTOR_SRC_ALPHA_SATURATE:
      return c == kAlpha ? 1 : std::min(in.source[kAlpha], 1 - in.destination[kAlpha]);
    case VK_BLEND_FACTOR_SRC1_COLOR: return in.second[c];
    case VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR: return 1 - in.second[c];
    case VK_BLEND_FACTOR_SRC1_ALPHA: return in.second[kAlpha];
    case VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA: return 1 - in.second[kAlpha];
    default: throw std::out_of_range("no such factor");
  }
}

double combine(std::uint32_t equation, double s, double s_factor, double d, double d_factor) {
  switch (equation) {
    case VK_BLEND_OP_ADD: return s * s_factor + d * d_factor;
    case VK_BLEND_OP_SUBTRACT: return s * s_factor - d * d_factor;
    case VK_BLEND_OP_REVERSE_SUBTRACT: return d * d_factor - s * s_factor;
    case VK_BLEND_OP_MIN: return std::min(s, d);
    case VK_BLEND_OP_MAX: return std::max(s, d);
    default: throw std::out_of_range("no such equation");
  }
}

}  // namespace

Blended blend_basic(const state::Attachment& attachment, const Operands& operands,
                    double factor_limit) {
  Blended result{};
  for (int c = 0; c < 4; ++c) {
    const auto weight = [&](std::uint32_t colour, std::uint32_t alpha) {
      return std::clamp(factor(c == kAlpha ? alpha : colour, operands, c), -factor_limit,
                        factor_limit);
    };
    const double s = operands.source[c];
    const double d = operands.destination[c];
    const double s_factor =
        weight(attachment.src_color_blend_factor, attachment.src_alpha_blend_factor);
    const double d_factor =
        weight(attachment.dst_color_blend_factor, attachment.dst_alpha_blend_factor);
    result.value[c] = combine(c == kAlpha ? attachment.alpha_blend_op : attachment.color_blend_op,
                              s, s_factor, d, d_factor);
    // A factor 1 - x is rounded at the size of 1, however small it is.
    result.scale[c] = std::abs(s) * std::max(1.0, std::abs(s_factor)) +
                      std::abs(d) * std::max(1.0, std::abs(d_factor));
  }
  return result;
}

std::uint32_t apply_logic_op(std::uint32_t op, std::uint32_t source, std::uint32_t destination) {
  const std::uint32_t s = source;
  const std::uint32_t d = destination;
  switch (op) {
    case VK_LOGIC_OP_CLEAR: return 0;
    case VK_LOGIC_OP_AND: return s & d;
    case VK_LOGIC_OP_AND_REVERSE: return s & ~d;
    case VK_LOGIC_OP_COPY: return s;
    case VK_LOGIC_OP_AND_INVERTED: return ~s & d;
    case VK_LOGIC_OP_NO_OP: return d;
    case VK_LOGIC_OP_XOR: return s ^ d;
    case VK_LOGIC_OP_OR: return s | d;
    case VK_LOGIC_OP_NOR: return ~(s | d);
    case VK_LOGIC_OP_EQUIVALENT: return ~(s ^ d);
    case VK_LOGIC_OP_INVERT: return ~d;
    case VK_LOGIC_OP_OR_REVERSE: return s | ~d;
    case VK_LOGIC_OP_COPY_INVERTED: return ~s;
    case VK_LOGIC_OP_OR_INVERTED: return ~s | d;
    case VK_LOGIC_OP_NAND: return ~(s & d);
    case VK_LOGIC_OP_SET: return ~0U;
    default: throw std::out_of_range("no such logic op");
  }
}

}  // namespace sinter::test::blend
