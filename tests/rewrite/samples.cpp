#include "tests/rewrite/samples.hpp"

#include <sstream>

namespace sinter::test {

using eval::Numbers;

uint64_t Sampler::integer(uint32_t width) {
  switch (below(8)) {
    case 0: return random_();
    case 1:
    case 2: return below(4);
    case 3: return below(width + 1);
    default: {
      // Beside a power of two, most often a limit of this width or a narrower one.
      const uint64_t exponent = below(2) == 0 ? below(width) : (8U << below(4)) - 1 - below(2);
      const uint64_t near = (uint64_t{1} << exponent) + below(3) - 1;
      return below(3) == 0 ? 0 - near : near;
    }
  }
}

uint64_t Sampler::real(uint32_t width, Floats floats) {
  const uint64_t sign = below(3) == 0 ? uint64_t{1} << (width - 1) : 0;
  if (floats == Floats::All && below(3) == 0) {
    const uint64_t infinity = eval::encode_float(HUGE_VAL, width);
    const uint64_t edges[] = {1, infinity - 1, infinity, infinity + 1, ~uint64_t{0}, random_()};
    return sign | edges[below(std::size(edges))];
  }
  constexpr double kEdges[] = {0, 0, 1, 1, 2, 0.5, 0.25, 0.1, 1.0 / 3, 1.5, 2.5, 3, 7.25, 100};
  const double value =
      below(4) == 0 ? static_cast<double>(below(40000)) / 9973 : kEdges[below(std::size(kEdges))];
  return sign | eval::encode_float(value, width);
}

Numbers Sampler::numbers(const eval::Shape& shape, Floats floats) {
  Numbers result = {shape};
  const bool is_splat = shape.columns == 1 && below(2) == 0;
  for (uint32_t column = 0; column < shape.columns; ++column) {
    for (uint32_t lane = 0; lane < shape.lanes; ++lane) {
      const uint64_t bits = is_splat && lane > 0                  ? result.columns[0][0]
                            : shape.kind == ir::ScalarKind::Float ? real(shape.width, floats)
                            : shape.kind == ir::ScalarKind::Bool  ? below(2)
                                                                  : integer(shape.width);
      result.columns[column][lane] = bits & ir::width_mask(shape.width);
    }
  }
  return result;
}

std::string to_string(const Numbers& numbers) {
  std::ostringstream text;
  text.precision(17);
  text << numbers.shape.width << "-bit [" << std::hex << std::showbase;
  for (uint32_t i = 0; i < numbers.shape.columns * numbers.shape.lanes; ++i) {
    const uint64_t bits = numbers.columns[i / numbers.shape.lanes][i % numbers.shape.lanes];
    text << (i == 0 ? "" : " ");
    if (numbers.shape.kind == ir::ScalarKind::Float) {
      text << eval::decode_float(bits, numbers.shape.width);
    } else {
      text << bits;
    }
  }
  return text.str() + "] ";
}

}  // namespace sinter::test
