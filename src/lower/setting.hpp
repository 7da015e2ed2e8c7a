// Integers of state, which may be fixed or come at run time, for formulas that serve both:
//
//     choose(op.is(kSubtract), [&] { return s - d; }, [&] { return s + d; })
//
// For a fixed `op` that builds one side and nothing else. For one that comes at run time it builds
// both and a Select, which folds to that same side once the value is baked.
#pragma once

#include <concepts>
#include <cstdint>

#include "stage/term.hpp"

namespace sinter::lowering {

using namespace stage;

/// A fact about state.
class Condition {
 public:
  Condition(bool holds) : term_(holds ? 1 : 0) {}
  explicit Condition(const Term& term) : term_(term) {}

  bool is_fixed() const { return term_.is_literal(); }
  bool always() const { return is_fixed() && term_.literal() != 0; }
  bool never() const { return is_fixed() && term_.literal() == 0; }
  /// Of one that is not fixed.
  const Term& term() const { return term_; }

  Condition operator~() const { return is_fixed() ? Condition(never()) : Condition(~term_); }

 private:
  Term term_;
};

/// The AND or the OR of those that are not fixed, of which there is at least one.
Condition join_unknown(List<Condition> conditions, bool is_or);

/// One condition that is fixed at `kIsOr` decides for all.
template <bool kIsOr>
Condition join_conditions(List<Condition> conditions) {
  bool are_fixed = true;
  for (const Condition& each : conditions) {
    if (kIsOr ? each.always() : each.never()) return kIsOr;
    are_fixed = are_fixed && each.is_fixed();
  }
  return are_fixed ? !kIsOr : join_unknown(conditions, kIsOr);
}

inline Condition all_hold(List<Condition> conditions) { return join_conditions<false>(conditions); }
inline Condition any_holds(List<Condition> conditions) { return join_conditions<true>(conditions); }

class Setting {
 public:
  Setting(uint32_t fixed = 0) : bits_(fixed) {}
  /// `term` is unsigned, and never has a bit that `possible_bits` lacks.
  Setting(const Term& term, uint32_t possible_bits) : term_(term), bits_(possible_bits) {}

  bool is_fixed() const { return term_.is_literal(); }
  /// Its value if it is fixed, and otherwise every bit that it may have.
  uint32_t bits() const { return bits_; }
  /// Of one that is not fixed.
  const Term& term() const { return term_; }

  Condition is(uint32_t value) const {
    if (is_fixed() || (value & ~bits_) != 0) return value == bits_;
    return Condition(equal(term_, value));
  }
  Condition has_any(uint32_t mask) const {
    if (is_fixed() || (bits_ & mask) == 0) return (bits_ & mask) != 0;
    return Condition(not_equal((*this & mask).term_, 0));
  }
  /// Bit i of `set` stands for the value i, up to 30.
  Condition is_among(uint32_t set) const {
    if (is_fixed()) return bits_ < kLastBit && (set >> bits_ & 1) != 0;
    // A shift by 32 or more would be undefined.
    return Condition(not_equal((1 << (bits_ > kLastBit ? min(term_, kLastBit) : term_)) & set, 0));
  }

  Setting operator&(uint32_t mask) const {
    if (is_fixed() || (bits_ & mask) == 0) return bits_ & mask;
    return (bits_ & ~mask) == 0 ? *this : Setting(term_ & mask, bits_ & mask);
  }
  /// Without the bits of `mask` where `condition` holds.
  Setting without(uint32_t mask, const Condition& condition) const;

 private:
  static constexpr uint32_t kLastBit = 31;

  Term term_;
  uint32_t bits_;
};

/// Each side is a Term, or a function that builds one.
template <class Then, class Otherwise>
Term choose(const Condition& condition, const Then& then, const Otherwise& otherwise) {
  const auto build = [](const auto& side) -> Term {
    if constexpr (std::invocable<decltype(side)>) {
      return side();
    } else {
      return side;
    }
  };
  if (condition.is_fixed()) return condition.always() ? build(then) : build(otherwise);
  return select({condition.term(), build(then), build(otherwise)});
}

/// As `choose`, but only one side runs. Nothing that `build` makes is visible afterwards.
template <class Build>
Term branch(const Condition& condition, const Build& build, const Term& otherwise) {
  if (condition.is_fixed()) return condition.always() ? build() : otherwise;
  ir::Builder& builder = otherwise.builder();
  const ir::Values results = builder.build_if(
      condition.term().value(), {otherwise.type()},
      [&](ir::RegionId merge) { builder.jump(merge, {build().value()}); },
      [&](ir::RegionId merge) { builder.jump(merge, {otherwise.value()}); });
  return {builder, results.front()};
}

/// Whether `a` and `b` pass, or fail, the VkCompareOp in the low three bits of `op`, lane by lane.
/// `a` has all the lanes. A NaN passes only NOT_EQUAL and ALWAYS.
Term passes(const Setting& op, const Term& a, const Term& b);
Term fails(const Setting& op, const Term& a, const Term& b);

}  // namespace sinter::lowering
