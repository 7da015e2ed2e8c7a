#include "lower/setting.hpp"

#include <algorithm>

namespace sinter::lowering {
namespace {

constexpr uint32_t kLastBit = 31;

/// One condition that is fixed at `decisive` decides for all.
Condition reduce(List<Condition> conditions, bool decisive,
                 Term (*both)(const Term&, const Term&)) {
  const auto decides = [&](const Condition& each) {
    return decisive ? each.always() : each.never();
  };
  if (std::ranges::any_of(conditions, decides)) return decisive;
  Condition result = !decisive;
  for (const Condition& each : conditions) {
    if (!each.is_fixed())
      result = result.is_fixed() ? each : Condition(both(result.term(), each.term()));
  }
  return result;
}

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

Condition all_hold(List<Condition> conditions) { return reduce(conditions, false, operator&); }
Condition any_holds(List<Condition> conditions) { return reduce(conditions, true, operator|); }

Condition Setting::is(uint32_t value) const {
  if (is_fixed() || (value & ~bits_) != 0) return value == bits_;
  return Condition(equal(term_, value));
}

Condition Setting::has_any(uint32_t mask) const {
  const Setting part = *this & mask;
  return part.is_fixed() ? Condition(part.bits_ != 0) : Condition(not_equal(part.term_, 0));
}

Condition Setting::is_among(uint32_t set) const {
  if (is_fixed()) return (set >> std::min(bits_, kLastBit) & 1) != 0;
  // A shift by 32 or more would be undefined.
  const Term bit = 1 << (bits_ > kLastBit ? min(term_, kLastBit) : term_);
  return Condition(not_equal(bit & set, 0));
}

Setting Setting::operator&(uint32_t mask) const {
  if (is_fixed() || (bits_ & mask) == 0) return bits_ & mask;
  return (bits_ & ~mask) == 0 ? *this : Setting(term_ & mask, bits_ & mask);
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
