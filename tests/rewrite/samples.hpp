// Values to try arithmetic on.
#pragma once

#include <random>

#include "eval/compute.hpp"

namespace sinter::test {

enum class Floats {
  /// Of modest size, with both zeros.
  Ordinary,
  /// Also NaNs, infinities, denormals and the ends of the range.
  All,
};

/// The same sequence on every run and standard library.
class Sampler {
 public:
  uint64_t below(uint64_t limit) { return random_() % limit; }
  /// Mostly edge values. Often all the lanes are equal, so that guards can pass.
  eval::Numbers numbers(const eval::Shape& shape, Floats floats);

 private:
  uint64_t integer(uint32_t width);
  uint64_t real(uint32_t width, Floats floats);

  std::mt19937_64 random_{1};
};

std::string to_string(const eval::Numbers& numbers);

}  // namespace sinter::test
