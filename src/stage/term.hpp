// Arithmetic that builds instructions, so that a formula reads as it does in the specification:
//
//     select({c < 0.0031308, 12.92 * c, 1.055 * pow(c, 1 / 2.4) - 0.055})
//
// The operands' type picks the instruction. A literal takes the type of the term beside it, of
// whatever width, and a scalar is spread to the lanes of a vector. Any builder will do.
//
// C++ leaves open the order in which it evaluates operands, and so the order of the instructions,
// except between braces. So only one operand of a call or an operator may build anything, which
// `./dev lint` checks. Where several would, name one first, or use a function that takes a list.
#pragma once

#include <array>
#include <cstdint>

#include "ir/builder.hpp"
#include "stage/types.hpp"

namespace sinter::stage {

class Term {
 public:
  /// A literal, which has no type yet.
  Term(double literal = 0) : literal_(literal) {}
  Term(ir::Builder& builder, ir::Value value) : builder_(&builder), value_(value) {}

  bool is_literal() const { return builder_ == nullptr; }
  double literal() const { return literal_; }

  // The rest are not for literals.
  ir::Builder& builder() const { return *builder_; }
  ir::Value value() const { return value_; }
  ir::Value type() const { return builder_->module()[value_].type; }
  Number number() const { return Number::of(ir::facts(builder_->module(), type())); }
  uint32_t lanes() const { return ir::facts(builder_->module(), type()).lanes; }

  Term operator[](uint32_t lane) const { return swizzle({lane}); }
  /// A lane that is chosen at run time.
  Term at(const Term& lane) const;
  Term swizzle(ir::Words picks) const;
  Term slice(uint32_t first, uint32_t count) const;
  /// `other`, a literal or a scalar, with this term's lanes. A literal also takes its type.
  Term like(const Term& other) const;

  /// The same value, as far as the other type can hold it.
  Term to(Number target) const;
  /// The same bits, in as many lanes as they fill.
  Term bitcast(Number target) const;

 private:
  ir::Builder* builder_ = nullptr;
  ir::Value value_;
  double literal_ = 0;
};

/// A scalar or a vector.
Term constant(ir::Builder& builder, Number number, List<double> lanes);
/// A vector of the lanes of all the parts. A literal is one lane.
Term join(List<Term> parts);
Term join(ir::Builder& builder, ir::Values parts);
/// Picks from the lanes of `a`, followed by those of `b`. The result has the type of `a`.
Term pick_lanes(const Term& a, const Term& b, ir::Words picks);
/// Any lanewise instruction whose operands have the type of its result.
Term apply(ir::Op op, List<Term> operands);
/// Any lanewise instruction that gives booleans.
Term compare(ir::Op op, const Term& a, const Term& b);

Term operator-(const Term& a);
Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a, const Term& b);
Term operator*(const Term& a, const Term& b);
Term operator/(const Term& a, const Term& b);

/// Of integers or booleans.
Term operator~(const Term& a);
Term operator&(const Term& a, const Term& b);
Term operator|(const Term& a, const Term& b);
Term operator^(const Term& a, const Term& b);
Term operator<<(const Term& a, const Term& b);
Term operator>>(const Term& a, const Term& b);

/// As in C, only `not_equal` holds for a NaN.
Term operator<(const Term& a, const Term& b);
Term operator<=(const Term& a, const Term& b);
inline Term operator>(const Term& a, const Term& b) { return b < a; }
inline Term operator>=(const Term& a, const Term& b) { return b <= a; }
Term equal(const Term& a, const Term& b);
Term not_equal(const Term& a, const Term& b);
Term any(const Term& booleans);

/// If both choices are literals, the result is a float.
Term select(const Term& condition, const Term& then, const Term& otherwise);
Term min(const Term& a, const Term& b);
Term max(const Term& a, const Term& b);
/// A NaN becomes `low`, unless the driver assumes that there is none.
Term clamp(const Term& a, const Term& low, const Term& high);
Term dot(const Term& a, const Term& b);

// The same, with operands that are built from left to right.
inline Term select(const std::array<Term, 3>& operands) {
  return select(operands[0], operands[1], operands[2]);
}
Term sum(List<Term> terms);
Term product(List<Term> terms);
Term min(List<Term> terms);
Term max(List<Term> terms);

inline Term pow(const Term& a, const Term& b) { return apply(ir::Op::GlslPow, {a, b}); }
inline Term round_even(const Term& a) { return apply(ir::Op::GlslRoundEven, {a}); }

}  // namespace sinter::stage
