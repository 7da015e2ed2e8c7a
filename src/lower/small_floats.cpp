#include "lower/small_floats.hpp"

#include <bit>

namespace sinter::lowering {
namespace {

using ir::Op;

constexpr uint32_t kInfinity = 0x7F800000;
constexpr uint32_t kMagnitude = 0x7FFFFFFF;
constexpr uint32_t kMantissaBits = 23;

double bits_of(float number) { return std::bit_cast<uint32_t>(number); }

Term decode_halves(const Term& codes) {
  ir::Builder& builder = codes.builder();
  const ir::Value pair = type_of(builder.module(), kFloat, 2);
  InlineVector<Term, 4> lanes;
  for (uint32_t i = 0; i < codes.lanes(); ++i) {
    lanes.push_back(
        Term(builder, builder.build(Op::GlslUnpackHalf2x16, pair, {codes[i].value()}))[0]);
  }
  return join(lanes);
}

Term encode_halves(const Term& floats) {
  ir::Builder& builder = floats.builder();
  const ir::Value word = type_of(builder.module(), kUint);
  InlineVector<Term, 4> lanes;
  for (uint32_t i = 0; i < floats.lanes(); ++i) {
    const ir::Value pair = join({floats[i], 0}).value();
    lanes.push_back({builder, builder.build(Op::GlslPackHalf2x16, word, {pair})});
  }
  return join(lanes);
}

/// Negative numbers and NaNs, whose bits lie above those of infinity, become 0.
Term clamp_bits(const Term& bits, const Term& highest) {
  return select({bits > kInfinity, 0, min(bits, highest)});
}

// B10G11R11: each channel is a half without its sign and its lowest bits.

Term dropped_bits(ir::Builder& builder) { return constant(builder, kUint, {4, 4, 5}); }

Term encode_b10g11r11(const Term& floats) {
  ir::Builder& builder = floats.builder();
  const Term bits = floats.bitcast(kUint);
  const Term highest = constant(builder, kUint, {bits_of(65024), bits_of(65024), bits_of(64512)});
  Term halves = encode_halves(clamp_bits(bits, highest).bitcast(kFloat));
  halves = halves + constant(builder, kUint, {8, 8, 16});
  halves = select(equal(bits, kInfinity), 0x7C00, halves);
  return select(is_nan(floats), 0x7E00, halves) >> dropped_bits(builder);
}

// E5B9G9R9: a channel is its mantissa times 2^(exponent - 24).

constexpr uint32_t kFloatBias = 127;
constexpr uint32_t kSharedBias = 24;

Term power_of_two(const Term& biased_exponent) {
  return (biased_exponent << kMantissaBits).bitcast(kFloat);
}

Term decode_e5b9g9r9(const Term& codes) {
  return product(
      {codes.slice(0, 3).to(kFloat), power_of_two(codes[3] + (kFloatBias - kSharedBias))});
}

Term encode_e5b9g9r9(const Term& floats) {
  const Term bits = clamp_bits(floats.bitcast(kUint), bits_of(65408));
  // Rounding the largest channel to nine bits carries into its exponent where it must.
  const Term largest = max({bits[0], bits[1], bits[2]}) + (1U << (kMantissaBits - 9));
  constexpr uint32_t kLowestExponent = kFloatBias - 16;
  const Term exponent = max(largest >> kMantissaBits, kLowestExponent) - kLowestExponent;
  const Term scaled =
      product({bits.bitcast(kFloat), power_of_two((kFloatBias + kSharedBias) - exponent)});
  return join({(scaled + 0.5).to(kUint), exponent});
}

}  // namespace

Term is_nan(const Term& floats) { return (floats.bitcast(kUint) & kMagnitude) > kInfinity; }

Term decode_floats(const Format& format, const Term& codes) {
  if (format.has_shared_exponent()) return decode_e5b9g9r9(codes);
  if (format.numeric == Numeric::Ufloat)
    return decode_halves(codes << dropped_bits(codes.builder()));
  return format.bits[0] == 16 ? decode_halves(codes) : codes.bitcast(kFloat);
}

Term encode_floats(const Format& format, const Term& color) {
  if (format.has_shared_exponent()) return encode_e5b9g9r9(color.slice(0, 3));
  const Term floats = color.slice(0, format.count);
  if (format.numeric == Numeric::Ufloat) return encode_b10g11r11(floats);
  return format.bits[0] == 16 ? encode_halves(floats) : floats.bitcast(kUint);
}

}  // namespace sinter::lowering
