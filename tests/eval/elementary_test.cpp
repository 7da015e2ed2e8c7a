#include "eval/elementary.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "eval/parts.hpp"

namespace sinter::eval {
namespace {

struct Function {
  const char* name;
  double (*ours)(double);
  double (*hosts)(double);
};

/// musl's gives a number for some negative arguments.
double checked_acosh(double x) { return x < 1 ? std::nan("") : std::acosh(x); }

const Function kFunctions[] = {
    {"sin", elementary::sin, std::sin},          {"cos", elementary::cos, std::cos},
    {"tan", elementary::tan, std::tan},          {"asin", elementary::asin, std::asin},
    {"acos", elementary::acos, std::acos},       {"atan", elementary::atan, std::atan},
    {"sinh", elementary::sinh, std::sinh},       {"cosh", elementary::cosh, std::cosh},
    {"tanh", elementary::tanh, std::tanh},       {"asinh", elementary::asinh, std::asinh},
    {"acosh", elementary::acosh, checked_acosh}, {"atanh", elementary::atanh, std::atanh},
    {"exp", elementary::exp, std::exp},          {"exp2", elementary::exp2, std::exp2},
    {"log", elementary::log, std::log},          {"log2", elementary::log2, std::log2}};

/// The edges, and then floats of any size, of usual sizes, and beside 1.
std::vector<double> arguments(int rounds) {
  using Limits = std::numeric_limits<float>;
  std::vector<double> all = {Limits::quiet_NaN()};
  for (const float x : {0.0F, 0.5F, 1.0F, 2.0F, 3.0F, 1.5707964F, 3.1415927F, 7.729179e28F,
                        Limits::denorm_min(), Limits::max(), Limits::infinity()}) {
    all.insert(all.end(), {x, -x});
  }
  std::mt19937 random(1);
  for (int i = 0; i < rounds; ++i) {
    const auto bits = static_cast<uint32_t>(random());
    for (const uint32_t x : {bits, (bits & 0x87FFFFFF) + 0x3B000000, 0x3F7FFF80 + bits % 256}) {
      all.push_back(std::bit_cast<float>(x));
    }
  }
  return all;
}

// MinGW's library is no reference: it loses large angles, and small arguments of asinh.
#ifndef __MINGW32__

bool agrees(double ours, double hosts) {
  if (std::isnan(hosts)) return std::isnan(ours);
  if (std::signbit(ours) != std::signbit(hosts)) return false;
  if (std::abs(hosts) > 0x1p150) return std::abs(ours) > 0x1p149;
  if (std::abs(hosts) < 0x1p-160) return std::abs(ours) < 0x1p-159;
  return std::abs(ours - hosts) <= std::abs(hosts) * 0x1p-44;
}

TEST(Elementary, AgreesWithTheHostsLibrary) {
  for (const double x : arguments(5000)) {
    for (const auto& [name, ours, hosts] : kFunctions) {
      ASSERT_PRED2(agrees, ours(x), hosts(x)) << name << " of " << x;
    }
  }
  const std::vector<double> few = arguments(80);
  for (const double x : few) {
    for (const double y : few) {
      ASSERT_PRED2(agrees, elementary::pow(x, y), std::pow(x, y)) << x << ", " << y;
      ASSERT_PRED2(agrees, elementary::atan2(x, y), std::atan2(x, y)) << x << ", " << y;
    }
  }
}

#endif

TEST(Elementary, GivesTheSameBitsOnEveryHost) {
  uint64_t hash = 0;
  const auto add = [&](double x) {
    hash = hash * 0x100000001B3 + (std::isnan(x) ? 0 : std::bit_cast<uint64_t>(x));
  };
  double previous = 1;
  for (const double x : arguments(1000)) {
    for (const Function& function : kFunctions) add(function.ours(x));
    add(elementary::pow(x, previous));
    add(elementary::atan2(x, previous));
    previous = x;
  }
  EXPECT_EQ(hash, 5428620823206076523U);
}

TEST(Elementary, ExactResultsRoundToThemselves) {
  for (int i = -100; i <= 100; ++i) {
    EXPECT_EQ(elementary::exp2(i), std::ldexp(1, i));
    EXPECT_EQ(elementary::log2(std::ldexp(1, i)), i);
    EXPECT_EQ(static_cast<float>(elementary::pow(i, 3)), static_cast<float>(i * i * i));
    EXPECT_EQ(static_cast<float>(elementary::pow(i * i, 0.5)), static_cast<float>(std::abs(i)));
  }
}

TEST(FloatMath, KnowsWhetherAProductOfDoublesIsExact) {
  const auto fidelity = [](double a, double b) {
    FloatMath math(64);
    math.multiply(a, b);
    return math.fidelity();
  };
  EXPECT_EQ(fidelity(0.1, 0), Fidelity::Exact);
  EXPECT_EQ(fidelity(0.1, -0x1p-950), Fidelity::Exact);
  EXPECT_EQ(fidelity(0.1, 3), Fidelity::Rounded);
  // 2^53 - 1, and 2^53 + 1.
  EXPECT_EQ(fidelity(6361, 69431.0 * 20394401), Fidelity::Exact);
  EXPECT_EQ(fidelity(321, 28059810762433), Fidelity::Rounded);
}

}  // namespace
}  // namespace sinter::eval
