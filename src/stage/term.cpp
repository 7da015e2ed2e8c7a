#include "stage/term.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "eval/compute.hpp"
#include "ir/constants.hpp"

namespace sinter::stage {
namespace {

using namespace ir;
using Operands = InlineVector<Value, kMaxLanes>;

uint64_t bits_of(double literal, Number number) {
  if (number.is_float()) return eval::encode_float(literal, number.width);
  return literal < 0 ? static_cast<uint64_t>(static_cast<int64_t>(literal))
                     : static_cast<uint64_t>(literal);
}

/// The term that decides the type and lanes of the others.
const Term& leader_of(List<Term> terms) {
  return *std::ranges::max_element(
      terms, {}, [](const Term& term) { return term.is_literal() ? 0 : term.lanes(); });
}

Operands values_like(const Term& leader, List<Term> terms) {
  Operands values;
  for (const Term& term : terms) values.push_back(leader.like(term).value());
  return values;
}

Term build(const Term& shape, Number number, Op op, Values operands) {
  Builder& builder = shape.builder();
  const Value type =
      number == shape.number() ? shape.type() : type_of(builder.module(), number, shape.lanes());
  return {builder, builder.build(op, type, operands)};
}

/// One instruction each for floats, signed integers, unsigned ones and booleans.
using Choices = std::array<Op, 4>;

Op choose(const Choices& choices, List<Term> terms) {
  const auto [for_float, for_int, for_uint, for_bool] = choices;
  const Number number = leader_of(terms).number();
  if (number.kind != ScalarKind::Int) return number.is_float() ? for_float : for_bool;
  return number.is_signed ? for_int : for_uint;
}

Term apply_by_type(const Choices& choices, List<Term> terms) {
  return apply(choose(choices, terms), terms);
}

Term compare_by_type(const Choices& choices, const Term& a, const Term& b) {
  return compare(choose(choices, {a, b}), a, b);
}

bool is_scalar(const Term& term) { return term.is_literal() || term.lanes() == 1; }

/// Combines from the left.
Term combine(List<Term> terms, Term (*operation)(const Term&, const Term&)) {
  return std::accumulate(terms.begin() + 1, terms.end(), terms.front(), operation);
}

}  // namespace

Term Term::at(const Term& lane) const {
  const Value scalar = scalar_type(builder_->module(), type());
  return {*builder_, builder_->build(Op::VectorExtractDynamic, scalar, {value_, lane.value()})};
}

Term Term::swizzle(Words picks) const {
  ir::Module& module = builder_->module();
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
  if (other.is_literal()) {
    return {*builder_, make_splat(builder_->module(), type(), bits_of(other.literal_, number()))};
  }
  constexpr std::array<uint32_t, kMaxLanes> kFirstLane{};
  return other.lanes() == lanes() ? other : other.swizzle({kFirstLane.data(), lanes()});
}

Term Term::to(Number target) const {
  const Number source = number();
  if (source == target) return *this;
  if (source.with_width(target.width) == target) {
    return build(*this, target, choose({Op::FConvert, Op::SConvert, Op::UConvert}, {*this}),
                 {value_});
  }
  // A module may be able to do no more with a narrow number than change its width.
  if (source.width < 32) return to(source.with_width(32)).to(target);
  if (target.width < 32) return to(target.with_width(32)).to(target);
  if (source.kind == target.kind) return to(source.with_width(target.width)).bitcast(target);
  const Op to_integer = target.is_signed ? Op::ConvertFToS : Op::ConvertFToU;
  return build(*this, target, choose({to_integer, Op::ConvertSToF, Op::ConvertUToF}, {*this}),
               {value_});
}

Term Term::bitcast(Number target) const {
  if (target == number()) return *this;
  const Value result = type_of(builder_->module(), target, lanes() * number().width / target.width);
  return {*builder_, builder_->build(Op::Bitcast, result, {value_})};
}

Term constant(Builder& builder, Number number, List<double> lanes) {
  LaneBits bits{};
  std::ranges::transform(lanes, bits.begin(), [&](double lane) { return bits_of(lane, number); });
  const Value type = type_of(builder.module(), number, static_cast<uint32_t>(lanes.size()));
  return {builder, make_constant(builder.module(), type, bits)};
}

Term join(List<Term> parts) {
  const Term& leader = leader_of(parts);
  if (parts.size() == 1) return leader;
  Builder& builder = leader.builder();
  Operands values;
  for (const Term& part : parts) {
    const Term typed =
        part.is_literal() ? constant(builder, leader.number(), {part.literal()}) : part;
    values.push_back(typed.value());
  }
  return join(builder, values);
}

Term join(Builder& builder, Values parts) {
  const Term first(builder, parts.front());
  if (parts.size() == 1) return first;
  ir::Module& module = builder.module();
  uint32_t lanes = 0;
  for (const Value part : parts) lanes += facts_of(module, part).lanes;
  const Value type = vector_type(module, scalar_type(module, first.type()), lanes);
  return {builder, builder.build(Op::CompositeConstruct, type, parts)};
}

Term pick_lanes(const Term& a, const Term& b, Words picks) {
  if (a.lanes() == 1) return picks[0] == 0 ? a : b;
  Builder& builder = a.builder();
  return {builder, builder.build(Op::VectorShuffle, a.type(), {a.value(), b.value()}, picks)};
}

Term apply(Op op, List<Term> operands) {
  const Term& leader = leader_of(operands);
  return build(leader, leader.number(), op, values_like(leader, operands));
}

Term compare(Op op, const Term& a, const Term& b) {
  const Term leader = leader_of({a, b});
  return build(leader, kBool, op, values_like(leader, {a, b}));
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
  if (!is_scalar(a) && !b.is_literal() && b.lanes() == 1 && a.number().is_float()) {
    return build(a, a.number(), Op::VectorTimesScalar, {a.value(), b.value()});
  }
  return apply_by_type({Op::FMul, Op::IMul, Op::IMul}, {a, b});
}

Term operator/(const Term& a, const Term& b) {
  return apply_by_type({Op::FDiv, Op::SDiv, Op::UDiv}, {a, b});
}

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
  if (leader.is_literal()) leader = constant(condition.builder(), kFloat, {leader.literal()});
  if (leader.lanes() < condition.lanes()) leader = condition.like(leader);
  // Before SPIR-V 1.4, the condition must have as many lanes as the choices.
  return build(leader, leader.number(), Op::Select,
               values_like(leader, {condition, then, otherwise}));
}

Term min(const Term& a, const Term& b) {
  return apply_by_type({Op::GlslFMin, Op::GlslSMin, Op::GlslUMin}, {a, b});
}

Term max(const Term& a, const Term& b) {
  return apply_by_type({Op::GlslFMax, Op::GlslSMax, Op::GlslUMax}, {a, b});
}

Term sum(List<Term> terms) { return combine(terms, operator+); }
Term product(List<Term> terms) { return combine(terms, operator*); }
Term min(List<Term> terms) { return combine(terms, min); }
Term max(List<Term> terms) { return combine(terms, max); }

Term clamp(const Term& a, const Term& low, const Term& high) {
  return apply_by_type({Op::GlslNClamp, Op::GlslSClamp, Op::GlslUClamp}, {a, low, high});
}

Term dot(const Term& a, const Term& b) {
  Builder& builder = a.builder();
  const Value type = type_of(builder.module(), a.number());
  return {builder, builder.build(Op::Dot, type, {a.value(), b.value()})};
}

}  // namespace sinter::stage
