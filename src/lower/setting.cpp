#include "lower/setting.hpp"

#include <array>
#include <optional>

namespace sinter::lowering {
namespace {

Term comparison(uint32_t op, const Term& a, const Term& b) {
  switch (op) {
    case 1: return a < b;
    case 2: return equal(a, b);
    case 3: return a <= b;
    case 4: return a > b;
    case 5: return not_equal(a, b);
    case 6: return a >= b;
    default: break;
  }
  const double always = op != 0 ? 1 : 0;
  const std::array lanes = {always, always, always, always};
  return constant(a.builder(), kBool, {lanes.data(), a.lanes()});
}

/// `build` of the bits of `setting` from `bit` down, joined to those in `above`.
template <class Build>
Term choose_by_bits(const Setting& setting, uint32_t bit, uint32_t above, const Build& build) {
  if (bit == 0) return build(above);
  return choose(
      setting.has_any(bit), [&] { return choose_by_bits(setting, bit / 2, above | bit, build); },
      [&] { return choose_by_bits(setting, bit / 2, above, build); });
}

constexpr uint32_t kHighestCompareBit = 4;

}  // namespace

Condition join_unknown(List<Condition> conditions, bool is_or) {
  std::optional<Term> joined;
  for (const Condition& each : conditions) {
    if (each.is_fixed()) continue;
    joined = !joined ? each.term() : is_or ? *joined | each.term() : *joined & each.term();
  }
  return Condition(joined.value());
}

Setting Setting::without(uint32_t mask, const Condition& condition) const {
  if (condition.never() || (bits_ & mask) == 0) return *this;
  const Setting rest = *this & ~mask;
  if (condition.always()) return rest;
  const auto built = [&](const Setting& setting) {
    if (!setting.is_fixed()) return setting.term_;
    return constant(condition.term().builder(), kUint, {static_cast<double>(setting.bits_)});
  };
  return {select({condition.term(), built(rest), built(*this)}), bits_};
}

Term passes(const Setting& op, const Term& a, const Term& b) {
  return choose_by_bits(op, kHighestCompareBit, 0,
                        [&](uint32_t each) { return comparison(each, a, b); });
}

// Negating each comparison, and not the choice, leaves what a fixed op gives however it is tidied.
Term fails(const Setting& op, const Term& a, const Term& b) {
  return choose_by_bits(op, kHighestCompareBit, 0,
                        [&](uint32_t each) { return ~comparison(each, a, b); });
}

}  // namespace sinter::lowering
