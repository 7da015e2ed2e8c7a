#include "tests/blend/model/error.hpp"

#include <algorithm>
#include <cmath>

namespace sinter::test::blend {

double error_of(const Format& format, int channel, double stored, const Expected& expected) {
  if (!format.has(channel) || (expected.undefined >> channel & 1) != 0) return 0;
  double exact = expected.value[channel];
  if (stored == exact || (std::isnan(stored) && std::isnan(exact))) return 0;
  // A device may flush these to zero.
  if (std::abs(exact) < 0x1p-126 && stored == 0) return 0;
  if ((expected.exact >> channel & 1) != 0) return INFINITY;

  // The shader works in 32-bit floats, so it cannot be closer than their last place.
  const double noise = 0x1p-23 * expected.scale[channel];
  if (!format.is_float()) {
    const double steps =
        std::abs(format.unrounded(channel, stored) - format.unrounded(channel, exact));
    if (format.bits[channel] < 32) return steps;
    return steps / std::max(1.0, noise * format.unrounded(channel, 1));
  }

  const double low = format.lowest(channel);
  const double high = format.highest(channel);
  if (format.numeric == Numeric::SharedExponent) {
    if (std::isnan(exact)) return stored == 0 ? 0 : INFINITY;
  } else if (std::isnan(exact) || std::isnan(stored) ||
             (std::isinf(exact) && (exact > 0 || format.is_signed()))) {
    return INFINITY;
  } else if (std::isinf(stored)) {
    // Past the largest finite value, Vulkan allows either that value or infinity.
    stored = std::clamp(stored, low, high);
  }
  exact = std::clamp(exact, low, high);
  const double unit = std::max(format.step(channel, expected.value), std::isinf(noise) ? 0 : noise);
  return std::abs(stored - exact) / unit;
}

}  // namespace sinter::test::blend
