#include "preamble/forms.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "eval/compute.hpp"
#include "ir/constants.hpp"
#include "preamble/draft.hpp"

namespace sinter::preamble {

using namespace ir;

namespace {

bool is_power_of_two(std::optional<double> number) {
  int exponent = 0;
  return number && std::abs(std::frexp(*number, &exponent)) == 0.5;
}

}  // namespace

Value Forms::scalar(OriginId origin) {
  const Source source = origins_[origin].source;
  return take_lane(builder_, source.value, source.lane);
}

Coefficient Forms::number(double value) {
  return {make_scalar(builder_.module(), real_, eval::encode_float(value, 32))};
}

std::optional<double> Forms::known(const Coefficient& c) const {
  const std::optional<uint64_t> bits = known_bits(builder_.module(), c.value);
  return bits ? std::optional(eval::decode_float(*bits, 32)) : std::nullopt;
}

Coefficient Forms::combine(Op op, std::initializer_list<Coefficient> operands) {
  Coefficient result;
  InlineVector<Value, 3> values;
  for (const Coefficient& c : operands) {
    values.push_back(c.value);
    result.is_moderate &= c.is_moderate;
    result.is_uniform &= c.is_uniform;
    result.is_splat &= c.is_splat;
    result.work += c.work;
  }
  result.value = apply(op, values);
  if (const std::optional<double> constant = known(result)) {
    result.is_moderate = size_of(*constant) == Size::Moderate;
  } else if (op == Op::FDiv) {
    const double divisor = known(operands.begin()[1]).value_or(0);
    result.is_moderate &= divisor != 0 && size_of(1 / divisor) == Size::Moderate;
  }
  // Signs are free.
  if (!result.is_uniform && op != Op::FNegate && op != Op::GlslFAbs) {
    result.work += (op == Op::GlslFMix ? 2 : 1) * (result.is_splat ? share() : kInstruction);
  }
  return result;
}

Coefficient Forms::times(const Coefficient& a, const Coefficient& b) {
  if (!a.value || !b.value) return a.value ? a : b;
  if (known(a) == -1 || known(b) == -1) return combine(Op::FNegate, {known(a) == -1 ? b : a});
  return combine(Op::FMul, {a, b});
}

Coefficient Forms::plus(const Coefficient& a, const Coefficient& b) {
  if (!a.value || !b.value) return a.value ? a : b;
  const Coefficient total = combine(Op::FAdd, {a, b});
  return known(total) == 0 ? Coefficient() : total;
}

bool Forms::is_unit(const Coefficient& scale) const {
  return !scale.value || std::abs(known(scale).value_or(0)) == 1;
}

Work Forms::price(const Form& form) const {
  const bool is_free =
      !form.condition && is_unit(form.scale) && (!form.offset.value || form.base_is_product);
  return form.scale.work + form.offset.work + (is_free ? 0 : kInstruction);
}

Value Forms::term(OriginId base, const Coefficient& scale) {
  return scale.value ? apply(Op::FMul, {scalar(base), scale.value}) : scalar(base);
}

Value Forms::build(const Form& form) {
  if (form.condition) {
    return apply(Op::Select,
                 {form.condition, or_else(form.scale, 1).value, or_else(form.offset, 0).value});
  }
  const Value scaled = term(form.base, form.scale);
  // A rule could take the coefficients apart again, as for x * (1 - t) + y * t.
  return form.offset.value ? builder_.insert({Op::FAdd, real_, {scaled, form.offset.value}})
                           : scaled;
}

Form Forms::from(Value base, Work saving) {
  return {.base = origins_.find(base), .saving = saving, .is_tentative = true};
}

Form Forms::settled(const Form& form) {
  if (form.original) return {.base = form.original, .original = form.original};
  return from(build(form), gain(form));
}

Form Forms::as_multiple(const Form& form) {
  return form.offset.value || form.condition ? settled(form) : form;
}

Form Forms::negated(Form form) {
  form.scale = times(form.scale, number(-1));
  if (form.offset.value) form.offset = combine(Op::FNegate, {form.offset});
  form.original = {};
  return form;
}

Form Forms::shifted(Form form, const Coefficient& term) {
  if (form.condition) form.scale = combine(Op::FAdd, {or_else(form.scale, 1), term});
  form.offset = plus(form.offset, term);
  if (!std::exchange(form.ends_in_product, false)) form.saving += kInstruction;
  form.original = {};
  return form;
}

// Where x is near c, x * k - c * k keeps only the rounding error of c * k. That is large if the
// product is, NaN if it is infinite, and none if either factor is a power of two. If neither is a
// constant, nothing is known of it.
bool Forms::may_multiply_out(const Coefficient& offset, const Coefficient& factor, Slack slack) {
  if (slack == Slack::Any) return true;
  const bool is_bounded = slack == Slack::None
                              ? is_power_of_two(known(offset)) || is_power_of_two(known(factor))
                              : known(offset) || known(factor);
  return is_bounded && factor.is_moderate && (!known(offset) || times(offset, factor).is_moderate);
}

Form Forms::scaled(Form form, const Coefficient& factor, Slack slack) {
  if (form.condition || form.offset.value) {
    const bool may_spread = factor.is_uniform && form.offset.is_uniform &&
                            (form.condition || may_multiply_out(form.offset, factor, slack));
    if (!may_spread) form = settled(form);
  }
  form.scale = times(form.scale, factor);
  if (form.offset.value) form.offset = times(form.offset, factor);
  form.saving += kInstruction;
  form.ends_in_product = true;
  form.original = {};
  return form;
}

/// A sum with short coefficients, such as 3 and 4.5, may be exact, and an index.
bool Forms::may_divide(const Coefficient& scale, const Coefficient& by) const {
  constexpr double kWidest = 1 << 20;
  const double divisor = std::abs(known(by).value_or(0));
  if (!known(scale) || divisor < 1 / kWidest || divisor > kWidest) return false;
  constexpr double kFinestStep = 1.0 / 256;
  return std::fmod(divisor, kFinestStep) != 0 || is_power_of_two(divisor);
}

// a * x + b * y is a * (x + (b / a) * y), which leaves the first product for the user to absorb.
Form Forms::sum(Form a, Form b) {
  if (a.condition) a = settled(a);
  if (b.condition) b = settled(b);
  Work saving = a.saving + b.saving + (a.ends_in_product || b.ends_in_product ? 0 : kInstruction);
  Form result = a;
  if (a.base == b.base) {
    result.scale = combine(Op::FAdd, {or_else(a.scale, 1), or_else(b.scale, 1)});
    result.saving = saving;
  } else {
    if (b.is_tentative && !a.is_tentative) std::swap(a, b);
    Coefficient common;
    if (a.scale.value && a.scale.value == b.scale.value) {
      common = std::exchange(a.scale, {});
      b.scale = {};
    } else if (!is_unit(a.scale) && !is_unit(b.scale) && may_divide(b.scale, a.scale)) {
      common = std::exchange(a.scale, {});
      b.scale = combine(Op::FDiv, {b.scale, common});
    }
    const Work products = (is_unit(a.scale) ? 0 : 1) + (is_unit(b.scale) ? 0 : 1);
    const bool fuses = products != 0 || a.base_is_product || b.base_is_product;
    saving -= (products + (fuses ? 0 : 1)) * kInstruction + a.scale.work + b.scale.work;
    result = from(apply(Op::FAdd, {term(a.base, a.scale), term(b.base, b.scale)}), saving);
    result.scale = common;
  }
  result.offset = plus(a.offset, b.offset);
  result.ends_in_product = false;
  result.original = {};
  return result;
}

/// A product with 0 or 1 is a choice.
Form Forms::masked(Form mask, const Form& form) {
  const Value zero = number(0).value;
  const Value x = scalar(form.base);
  const bool is_inverse = static_cast<bool>(mask.offset.value);
  Form result =
      from(apply(Op::Select, {mask.condition, is_inverse ? zero : x, is_inverse ? x : zero}),
           mask.saving + form.saving);
  result.scale = times(is_inverse ? mask.offset : mask.scale, form.scale);
  result.ends_in_product = true;
  return result;
}

Form Forms::product(Form a, Form b) {
  const auto is_mask = [&](const Form& form) {
    return form.condition && form.scale.is_uniform && form.offset.is_uniform &&
           (!form.offset.value || known(form.scale) == 0);
  };
  if (is_mask(b)) std::swap(a, b);
  b = as_multiple(b);
  if (is_mask(a)) return masked(a, b);
  a = as_multiple(a);
  Form result = from(apply(Op::FMul, {scalar(a.base), scalar(b.base)}), a.saving + b.saving);
  result.scale = times(a.scale, b.scale);
  result.base_is_product = result.ends_in_product = true;
  return result;
}

Form Forms::quotient(Form a, Form b) {
  a = as_multiple(a);
  b = as_multiple(b);
  Form result = from(apply(Op::FDiv, {scalar(a.base), scalar(b.base)}), a.saving + b.saving);
  result.scale = b.scale.value ? combine(Op::FDiv, {or_else(a.scale, 1), b.scale}) : a.scale;
  result.base_is_product = result.ends_in_product = true;
  return result;
}

Form Forms::reciprocal(Form form) {
  form = as_multiple(form);
  Form result = from(apply(Op::FDiv, {number(1).value, scalar(form.base)}), form.saving);
  if (form.scale.value) result.scale = combine(Op::FDiv, {number(1), form.scale});
  return result;
}

Form Forms::absolute(Form form) {
  form = as_multiple(form);
  Form result = from(apply(Op::GlslFAbs, {scalar(form.base)}), form.saving);
  if (form.scale.value) result.scale = combine(Op::GlslFAbs, {form.scale});
  return result;
}

Form Forms::blend(Op op, const Coefficient& selector, const Form& first, const Form& second) {
  const auto between = [&](Coefficient a, Coefficient b, double usual) {
    if (a.value == b.value) return a;
    a = or_else(a, usual);
    b = or_else(b, usual);
    return op == Op::Select ? combine(op, {selector, a, b}) : combine(op, {a, b, selector});
  };
  return {.base = first.base,
          .scale = between(first.scale, second.scale, 1),
          .offset = between(first.offset, second.offset, 0),
          .saving = first.saving + second.saving + (op == Op::Select ? 1 : 2) * kInstruction,
          .is_tentative = first.is_tentative};
}

}  // namespace sinter::preamble
