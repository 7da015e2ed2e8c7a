#include "lower/term.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "ir/constants.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using Operands = InlineVector<Value, kMaxLanes>;

/// The term that decides the type and lanes of the others.
const Term& leader_of(List<Term> terms) {
  return *std::ranges::max_element(
      terms, {}, [](const Term& term) { return term.is_number() ? 0 : term.lanes(); });
}

Operands values_like(const Term& leader, List<Term> terms) {
  Operands values;
  for (const Term& term : terms) values.push_back(leader.like(term).value());
  return values;
}

Term build(const Term& shape, Scalar scalar, Op op, Values operands) {
  Builder& builder = shape.builder();
  return {builder, builder.build(op, type_of(builder.module(), scalar, shape.lanes()), operands)};
}

/// One instruction for each Scalar.
using Choices = std::array<Op, 4>;

Op choose(const Choices& choices, List<Term> terms) {
  return choices[static_cast<size_t>(leader_of(terms).scalar())];
}

Term apply_by_type(const Choices& choices, List<Term> terms) {
  return apply(choose(choices, terms), terms);
}

Term compare_by_type(const Choices& choices, const Term& a, const Term& b) {
  return compare(choose(choices, {a, b}), a, b);
}

bool is_scalar(const Term& term) { return term.is_number() || term.lanes() == 1; }

}  // namespace

Value type_of(Module& module, Scalar scalar, uint32_t lanes) {
  const Value type = scalar == Scalar::Float  ? module.intern({Op::TypeFloat, {}, {}, {32}})
                     : scalar == Scalar::Bool ? bool_type(module)
                                              : int_type(module, 32, scalar == Scalar::Int);
  return vector_type(module, type, lanes);
}

Scalar scalar_of(const Module& module, Value type) {
  const TypeFacts number = facts(module, type);
  if (number.kind == ScalarKind::Int) return number.is_signed ? Scalar::Int : Scalar::Uint;
  return number.kind == ScalarKind::Bool ? Scalar::Bool : Scalar::Float;
}

Term Term::swizzle(Words picks) const {
  Module& module = builder_->module();
  const auto count = static_cast<uint32_t>(picks.size());
  if (lanes() == 1 && count == 1) return *this;
  if (count == 1) return {*builder_, builder_->extract(value_, picks[0])};
  const Value result = vector_type(module, scalar_type(module, type()), count);
  if (lanes() > 1) {
    return {*builder_, builder_->build(Op::VectorShuffle, result, {value_, value_}, picks)};
  }
  const std::array copies = {value_, value_, value_, value_};
  return {*builder_, builder_->build(Op::CompositeConstruct, result, Values(copies.data(), count))};
}

Term Term::slice(uint32_t first, uint32_t count) const {
  if (count == lanes()) return *this;
  std::array<uint32_t, kMaxLanes> picks{};
  std::iota(picks.begin(), picks.end(), first);
  return swizzle({picks.data(), count});
}

Term Term::like(const Term& other) const {
  if (other.is_number()) {
    const std::array copies = {other.number_, other.number_, other.number_, other.number_};
    return constant(*builder_, scalar(), {copies.data(), lanes()});
  }
  constexpr std::array<uint32_t, kMaxLanes> kFirstLane{};
  return other.lanes() == lanes() ? other : other.swizzle({kFirstLane.data(), lanes()});
}

Term Term::to(Scalar target) const {
  const Scalar source = scalar();
  const bool is_wide = facts(builder_->module(), type()).width == 32;
  if (!is_wide) {
    const Op op = choose({Op::FConvert, Op::SConvert, Op::UConvert}, {*this});
    return build(*this, source, op, {value_}).to(target);
  }
  if (source == target) return *this;
  if (source == Scalar::Float) {
    return build(*this, target, target == Scalar::Int ? Op::ConvertFToS : Op::ConvertFToU,
                 {value_});
  }
  if (target != Scalar::Float) return bitcast(target);
  return build(*this, target, source == Scalar::Int ? Op::ConvertSToF : Op::ConvertUToF, {value_});
}

Term Term::bitcast(Scalar target) const {
  return target == scalar() ? *this : build(*this, target, Op::Bitcast, {value_});
}

Term constant(Builder& builder, Scalar scalar, List<double> lanes) {
  LaneBits bits{};
  std::ranges::transform(lanes, bits.begin(), [&](double lane) -> uint64_t {
    if (scalar == Scalar::Float) return std::bit_cast<uint32_t>(static_cast<float>(lane));
    return static_cast<uint32_t>(static_cast<int64_t>(lane));
  });
  const Value type = type_of(builder.module(), scalar, static_cast<uint32_t>(lanes.size()));
  return {builder, make_constant(builder.module(), type, bits)};
}

Term join(List<Term> parts) {
  const Term& leader = leader_of(parts);
  if (parts.size() == 1) return leader;
  Builder& builder = leader.builder();
  Operands values;
  uint32_t lanes = 0;
  for (const Term& part : parts) {
    const Term typed =
        part.is_number() ? constant(builder, leader.scalar(), {part.number()}) : part;
    values.push_back(typed.value());
    lanes += typed.lanes();
  }
  const Value type = type_of(builder.module(), leader.scalar(), lanes);
  return {builder, builder.build(Op::CompositeConstruct, type, values)};
}

Term apply(Op op, List<Term> operands) {
  const Term& leader = leader_of(operands);
  return build(leader, leader.scalar(), op, values_like(leader, operands));
}

Term compare(Op op, const Term& a, const Term& b) {
  const Term leader = leader_of({a, b});
  return build(leader, Scalar::Bool, op, values_like(leader, {a, b}));
}

Term operator-(const Term& a) {
  return apply_by_type({Op::FNegate, Op::SNegate, Op::SNegate}, {a});
}

Term operator+(const Term& a, const Term& b) {
  return apply_by_type({Op::FAdd, Op::IAdd, Op::IAdd}, {a, b});
}

Term operator-(const Term& a, const Term& b) {
  return apply_by_type({Op::FSub, Op::ISub, Op::ISub}, {a, b});
}

Term operator*(const Term& a, const Term& b) {
  if (is_scalar(a) && !is_scalar(b)) return b * a;
  if (!is_scalar(a) && !b.is_number() && b.lanes() == 1 && a.scalar() == Scalar::Float) {
    return build(a, Scalar::Float, Op::VectorTimesScalar, {a.value(), b.value()});
  }
  return apply_by_type({Op::FMul, Op::IMul, Op::IMul}, {a, b});
}

Term operator/(const Term& a, const Term& b) { return apply(Op::FDiv, {a, b}); }

Term operator~(const Term& a) {
  return apply_by_type({Op::Nop, Op::Not, Op::Not, Op::LogicalNot}, {a});
}

Term operator&(const Term& a, const Term& b) {
  return apply_by_type({Op::Nop, Op::BitwiseAnd, Op::BitwiseAnd, Op::LogicalAnd}, {a, b});
}

Term operator|(const Term& a, const Term& b) {
  return apply_by_type({Op::Nop, Op::BitwiseOr, Op::BitwiseOr, Op::LogicalOr}, {a, b});
}

Term operator^(const Term& a, const Term& b) {
  return apply_by_type({Op::Nop, Op::BitwiseXor, Op::BitwiseXor, Op::LogicalNotEqual}, {a, b});
}

Term operator<<(const Term& a, const Term& b) { return apply(Op::ShiftLeftLogical, {a, b}); }

Term operator>>(const Term& a, const Term& b) {
  return apply_by_type({Op::Nop, Op::ShiftRightArithmetic, Op::ShiftRightLogical}, {a, b});
}

Term operator<(const Term& a, const Term& b) {
  return compare_by_type({Op::FOrdLessThan, Op::SLessThan, Op::ULessThan}, a, b);
}

Term operator<=(const Term& a, const Term& b) {
  return compare_by_type({Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual}, a, b);
}

Term equal(const Term& a, const Term& b) {
  return compare_by_type({Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual}, a, b);
}

Term not_equal(const Term& a, const Term& b) {
  return compare_by_type({Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual}, a,
                         b);
}

Term any(const Term& booleans) {
  if (booleans.lanes() == 1) return booleans;
  Builder& builder = booleans.builder();
  return {builder, builder.build(Op::Any, bool_type(builder.module()), {booleans.value()})};
}

Term select(const Term& condition, const Term& then, const Term& otherwise) {
  Term leader = leader_of({then, otherwise});
  if (leader.is_number()) leader = constant(condition.builder(), Scalar::Float, {leader.number()});
  if (leader.lanes() < condition.lanes()) leader = condition.like(leader);
  // Before SPIR-V 1.4, the condition must have as many lanes as the choices.
  return build(leader, leader.scalar(), Op::Select,
               values_like(leader, {condition, then, otherwise}));
}

Term min(const Term& a, const Term& b) {
  return apply_by_type({Op::GlslFMin, Op::GlslSMin, Op::GlslUMin}, {a, b});
}

Term max(const Term& a, const Term& b) {
  return apply_by_type({Op::GlslFMax, Op::GlslSMax, Op::GlslUMax}, {a, b});
}

Term clamp(const Term& a, const Term& low, const Term& high) {
  return apply_by_type({Op::GlslNClamp, Op::GlslSClamp, Op::GlslUClamp}, {a, low, high});
}

Term dot(const Term& a, const Term& b) {
  Builder& builder = a.builder();
  const Value type = type_of(builder.module(), Scalar::Float);
  return {builder, builder.build(Op::Dot, type, {a.value(), b.value()})};
}

}  // namespace sinter::lowering
