// Each function brings its argument near zero, where a short Taylor series is enough.

#include "eval/elementary.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace sinter::eval::elementary {
namespace {

using std::numbers::ln2;
using std::numbers::log2e;
using std::numbers::pi;
using std::numbers::sqrt2;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

template <size_t kCount>
using Series = std::array<double, kCount>;

/// The reciprocals of first!, (first + step)! and so on.
template <size_t kCount>
constexpr Series<kCount> over_factorials(int first, int step) {
  Series<kCount> series{};
  for (double& coefficient : series) {
    double factorial = 1;
    for (int factor = 2; factor <= first; ++factor) factorial *= factor;
    coefficient = 1 / factorial;
    first += step;
  }
  return series;
}

constexpr auto kExponential = over_factorials<13>(1, 1);
constexpr auto kSine = over_factorials<8>(1, 2);
constexpr auto kCosine = over_factorials<9>(0, 2);
constexpr Series<11> kOverOdds = {1.0,      1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9, 1.0 / 11,
                                  1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19, 1.0 / 21};

template <size_t kCount>
double sum(const Series<kCount>& series, double x) {
  double total = 0;
  for (size_t i = kCount; i-- > 0;) total = total * x + series[i];
  return total;
}

/// e^x - 1.
double expm1(double x) { return std::abs(x) < 0.35 ? x * sum(kExponential, x) : exp(x) - 1; }

/// log(1 + x), as 2 atanh(x / (2 + x)), while 1 + x is within a factor of sqrt(2) from 1.
double log_near_one(double x) {
  const double s = x / (2 + x);
  return 2 * s * sum(kOverOdds, s * s);
}

double log1p(double x) { return std::abs(x) < 0.25 ? log_near_one(x) : log(1 + x); }

/// An angle as whole quarter turns and a rest, which is within an eighth of a turn from zero.
struct Angle {
  int quarters;
  double rest;
};

/// Of a finite float that is not negative. Its product with 24 bits of 2/pi is exact, and so is
/// taking whole turns from that, so the rest is precise however large the angle is.
Angle reduce(double x) {
  constexpr std::array kTwoOverPi = {0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD,
                                     0xC0DB62, 0x95993C, 0x439041, 0xFE5163};
  if (x < pi / 4) return {0, x};
  Angle angle = {0, 0};
  for (const int digits : kTwoOverPi) {
    x *= 0x1p-24;
    const double product = x * digits;
    angle.rest += product - 4 * std::floor(product / 4);
    const double whole = std::floor(angle.rest + 0.5);
    angle = {angle.quarters + static_cast<int>(whole), angle.rest - whole};
  }
  return {angle.quarters, angle.rest * (pi / 2)};
}

/// The sine of |x| plus some quarter turns.
double turned_sine(double x, int added_quarters) {
  if (!std::isfinite(x)) return kNan;
  const auto [quarters, rest] = reduce(std::abs(x));
  const int quadrant = quarters + added_quarters;
  const double value =
      quadrant % 2 == 0 ? rest * sum(kSine, -rest * rest) : sum(kCosine, -rest * rest);
  return quadrant % 4 < 2 ? value : -value;
}

double other_leg(double x) { return std::sqrt((1 - x) * (1 + x)); }

}  // namespace

double sin(double x) { return std::copysign(1.0, x) * turned_sine(x, 0); }
double cos(double x) { return turned_sine(x, 1); }
double tan(double x) { return sin(x) / cos(x); }
double asin(double x) { return atan2(x, other_leg(x)); }
double acos(double x) { return atan2(other_leg(x), x); }

double atan(double x) {
  if (std::abs(x) > 1) return std::copysign(pi / 2, x) - atan(1 / x);
  const auto halve = [](double t) { return t / (1 + std::sqrt(1 + t * t)); };
  const double quarter = halve(halve(x));
  return 4 * quarter * sum(kOverOdds, -quarter * quarter);
}

double atan2(double y, double x) {
  const double rise = std::abs(y);
  const double run = std::abs(x);
  // Two zeros or two infinities have no quotient.
  const double acute = atan(rise == run ? (rise == 0 ? 0 : 1) : rise / run);
  return std::copysign(std::signbit(x) ? pi - acute : acute, y);
}

double sinh(double x) { return std::copysign((expm1(x) - expm1(-x)) / 2, x); }
double cosh(double x) { return (exp(x) + exp(-x)) / 2; }

double tanh(double x) {
  const double less_one = expm1(-2 * std::abs(x));
  return std::copysign(less_one / (less_one + 2), x);
}

double asinh(double x) {
  if (std::isinf(x)) return x;
  return std::copysign(log1p(std::abs(x) + x * x / (1 + std::sqrt(1 + x * x))), x);
}

double acosh(double x) { return x < 1 ? kNan : log1p(x - 1 + std::sqrt((x - 1) * (x + 1))); }
double atanh(double x) { return std::copysign((log1p(x) - log1p(-x)) / 2, x); }
double exp(double x) { return exp2(x * log2e); }

double exp2(double x) {
  // Far outside the range of a float.
  if (!(std::abs(x) < 1000)) return x < 0 ? 0 : x * kInfinity;
  const double whole = std::floor(x + 0.5);
  const double rest = (x - whole) * ln2;
  return std::ldexp(1 + rest * sum(kExponential, rest), static_cast<int>(whole));
}

double log(double x) { return log2(x) * ln2; }

double log2(double x) {
  if (!(x > 0)) return x == 0 ? -kInfinity : kNan;
  if (std::isinf(x)) return x;
  int exponent = 0;
  std::frexp(x * sqrt2, &exponent);
  return exponent - 1 + log_near_one(std::ldexp(x, 1 - exponent) - 1) * log2e;
}

double pow(double x, double y) {
  if (y == 0 || x == 1 || (x == -1 && std::isinf(y))) return 1;
  if (x < 0 && std::isfinite(x) && y != std::floor(y)) return kNan;
  const double magnitude = exp2(y * log2(std::abs(x)));
  const bool is_odd = y - 2 * std::floor(y / 2) == 1;
  return is_odd ? std::copysign(magnitude, x) : magnitude;
}

}  // namespace sinter::eval::elementary
