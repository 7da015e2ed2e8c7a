// Arithmetic that builds instructions, so that a formula reads as it does in the specification:
//
//     select(c < 0.0031308, 12.92 * c, 1.055 * pow(c, 1 / 2.4) - 0.055)
//
// The operands' type picks the instruction. A number takes the type of the term beside it, and a
// scalar is spread to the lanes of a vector. Numbers are 32 bits wide.
//
// C++ leaves open the order in which it evaluates operands, and so the order of the instructions.
#pragma once

#include <cstdint>

#include "ir/builder.hpp"
#include "ir/types.hpp"

namespace sinter::lowering {

enum class Scalar : uint8_t { Float, Int, Uint, Bool };

ir::Value type_of(ir::Module& module, Scalar scalar, uint32_t lanes = 1);
/// Of a scalar or vector type.
Scalar scalar_of(const ir::Module& module, ir::Value type);

class Term {
 public:
  /// A number, which has no type yet.
  Term(double number = 0) : number_(number) {}
  Term(ir::Builder& builder, ir::Value value) : builder_(&builder), value_(value) {}

  bool is_number() const { return builder_ == nullptr; }
  double number() const { return number_; }

  // The rest are not for numbers.
  ir::Builder& builder() const { return *builder_; }
  ir::Value value() const { return value_; }
  ir::Value type() const { return builder_->module()[value_].type; }
  Scalar scalar() const { return scalar_of(builder_->module(), type()); }
  uint32_t lanes() const { return ir::facts(builder_->module(), type()).lanes; }

  Term operator[](uint32_t lane) const { return swizzle({lane}); }
  Term swizzle(ir::Words picks) const;
  Term slice(uint32_t first, uint32_t count) const;
  /// `other`, a number or a scalar, with this term's lanes. A number also takes its type.
  Term like(const Term& other) const;

  /// The same value, as far as the other type can hold it. It may start at any width.
  Term to(Scalar target) const;
  Term bitcast(Scalar target) const;

 private:
  ir::Builder* builder_ = nullptr;
  ir::Value value_;
  double number_ = 0;
};

/// A scalar or a vector.
Term constant(ir::Builder& builder, Scalar scalar, List<double> lanes);
/// A vector of the lanes of all the parts. A number is one lane.
Term join(List<Term> parts);
/// Any lanewise instruction whose operands have the type of its result.
Term apply(ir::Op op, List<Term> operands);
/// Any lanewise instruction that gives booleans.
Term compare(ir::Op op, const Term& a, const Term& b);

Term operator-(const Term& a);
Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a, const Term& b);
Term operator*(const Term& a, const Term& b);
/// Of floats.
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

/// If both choices are numbers, the result is a float.
Term select(const Term& condition, const Term& then, const Term& otherwise);
Term min(const Term& a, const Term& b);
Term max(const Term& a, const Term& b);
/// A NaN becomes `low`, unless the driver assumes that there is none.
Term clamp(const Term& a, const Term& low, const Term& high);
Term dot(const Term& a, const Term& b);
inline Term pow(const Term& a, const Term& b) { return apply(ir::Op::GlslPow, {a, b}); }
inline Term round_even(const Term& a) { return apply(ir::Op::GlslRoundEven, {a}); }

}  // namespace sinter::lowering
