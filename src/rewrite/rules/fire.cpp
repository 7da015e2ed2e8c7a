// Applies a rule whose structure has matched. The proof of a rule covers its bits; this file sees
// to all that the proof leaves out: flags, decorations, signedness and the version of SPIR-V.

#include <algorithm>
#include <bit>

#include "eval/numbers.hpp"
#include "ir/kernels.hpp"
#include "ir/versions.hpp"
#include "rewrite/rules/site.hpp"

namespace sinter::rewrite::rules {
namespace {

using namespace eval;
using ir::Feature;
using ir::Flag;
using ir::Op;
using ir::ScalarKind;
using ir::Value;

/// Its data operands must have the very type of its result, signedness included.
bool needs_one_type(Op op) {
  return op == Op::Select || op == Op::UDiv || op == Op::UMod || op == Op::BitFieldUExtract ||
         op == Op::BitFieldSExtract || op == Op::BitReverse || op == Op::CompositeConstruct;
}

bool needs_unsigned_result(Op op) {
  return op == Op::UDiv || op == Op::UMod || op == Op::UConvert || op == Op::ConvertFToU;
}

bool takes_fast_math(Op op) {
  return op == Op::FAdd || op == Op::FSub || op == Op::FMul || op == Op::FDiv;
}

/// VectorTimesScalar is allowed, but would lose a fast-math mode and gains a kernel nothing.
bool is_for_shaders(Op op) {
  return grammar::has(op, ir::Trait::Glsl) || op == Op::BitFieldUExtract ||
         op == Op::VectorTimesScalar;
}

bool is_power_of_two(uint64_t bits, const Shape& shape) {
  if (shape.kind != ScalarKind::Float) return std::has_single_bit(bits);
  const auto wide = std::bit_cast<uint64_t>(decode_float(bits, shape.width));
  return wide << 12 == 0 && wide << 1 != 0 && ~wide << 1 >> 53 != 0;
}

/// A device may get any quotient slightly wrong, so `compute` calls none exact.
bool is_unrounded(Op op, std::span<const Numbers> operands, const Numbers& result,
                  Fidelity fidelity) {
  if (op != Op::FDiv) return fidelity == Fidelity::Exact;
  const std::optional<Computed> back =
      compute(Op::FMul, result.shape, std::array{result, operands[1]});
  return back && back->fidelity == Fidelity::Exact && back->columns == operands[0].columns;
}

class Firing {
 public:
  Firing(ir::Builder& builder, const ir::InstSpec& spec, const Rule& rule, const Value* values)
      : builder_(builder),
        module_(builder.module()),
        spec_(spec),
        rule_(rule),
        terms_(kTerms + rule.first_term),
        values_(values),
        root_(rule.matched_count - 1U) {
    variables_.fill(kUnbound);
  }

  /// Returns false if the rule must not fire.
  bool check() { return check_flags() && check_shapes() && compute_constants(); }

  /// Null if SPIR-V cannot spell the result.
  Value make() {
    if (is_built(rule_.result)) return build(terms_[rule_.result]);
    const Value value = value_of(rule_.result);
    if (!value || module_[value].type == spec_.type) {
      // The instruction that would go may be all that stops its operand fusing with its user.
      const bool would_free =
          is_precise() && rule_.exactness != Exactness::Bitwise && !module_.is_global(value);
      return would_free || loses_precision() ? Value() : value;
    }
    const bool is_resigned = ir::facts(module_, spec_.type).kind == ScalarKind::Int &&
                             !(spec_.op == Op::Bitcast && spec_.operands[0] == value);
    return is_resigned ? builder_.build(Op::Bitcast, spec_.type, {value}) : Value();
  }

 private:
  static constexpr uint8_t kUnbound = UINT8_MAX;

  bool is_precise() const { return on_any_.has(Flag::NoContraction); }
  /// A relaxed `max(x, 1e-8)` may give zero, so it cannot stand for a full one around it.
  bool loses_precision() const {
    return rule_.exactness == Exactness::Inexact && !spec_.flags.has(Flag::RelaxedPrecision) &&
           rule_.result < root_ && terms_[rule_.result].role == Role::Operation &&
           module_[values_[rule_.result]].flags.has(Flag::RelaxedPrecision);
  }
  bool is_built(uint32_t index) const { return index > root_ && !is_known(index); }
  bool is_known(uint32_t index) const { return (known_ >> index & 1) != 0; }
  Value type_of(uint32_t index) const {
    return index == root_ ? spec_.type : module_[values_[index]].type;
  }
  uint32_t size(Dimension dimension) const {
    return dimension < kVariable ? dimension : variables_[dimension - kVariable];
  }
  Shape shape(const Term& term) const {
    return {static_cast<ScalarKind>(size(term.shape[0])), size(term.shape[1]), size(term.shape[2]),
            size(term.shape[3])};
  }

  bool check_flags() {
    on_any_ = on_all_ = spec_.flags;
    for (uint32_t i = 0; i < root_; ++i) {
      if (terms_[i].role != Role::Operation) continue;
      const ir::Inst& inner = module_[values_[i]];
      if (inner.decorations && !only_relaxes(module_, inner.decorations)) return false;
      if (inner.flags.has(Flag::NonUniform)) return false;
      on_any_ |= inner.flags;
      // A splat computes nothing. Across a Bitcast, a narrow integer would be extended differently.
      if (inner.op == Op::Bitcast) on_all_ = {};
      if (inner.op != Op::CompositeConstruct) on_all_ = on_all_ & inner.flags;
    }
    if (rule_.exactness == Exactness::Bitwise) return true;
    if (module_.features.has(Feature::FloatControls)) return false;
    if (rule_.exactness == Exactness::Ieee) return true;
    return !is_precise() && (!module_.features.has(Feature::ExactFloats) || has_fast_math());
  }

  /// A rule over one rounding changes only special values. One over several rounds otherwise.
  bool has_fast_math() const {
    for (uint32_t i = 0; i < root_; ++i) {
      const ir::Inst& inner = module_[values_[i]];
      const bool rounds =
          terms_[i].role == Role::Operation && inner.op != Op::FNegate && inner.op != Op::Select;
      if (rounds && !(is_fast(module_, inner.decorations) && is_fast(module_, spec_.decorations)))
        return false;
    }
    return ignores_special_values(module_, spec_.decorations);
  }

  bool check_shapes() {
    for (uint32_t i = 0; i <= root_; ++i) {
      const Value type = type_of(i);
      const Shape is = shape_of(module_, type).value_or(Shape());
      // Only a Select can pass on a value that is not made of numbers.
      const bool fits =
          is.kind != ScalarKind::None || (spec_.op == Op::Select && type == spec_.type);
      if (!fits || !ir::facts(module_, type).is_data) return false;
      const std::array sizes = {static_cast<uint32_t>(is.kind), is.width, is.lanes, is.columns};
      for (size_t j = 0; j < sizes.size(); ++j) {
        const Dimension wanted = terms_[i].shape[j];
        if (size(wanted) == kUnbound)
          variables_[wanted - kVariable] = static_cast<uint8_t>(sizes[j]);
        if (size(wanted) != sizes[j]) return false;
      }
    }
    return size(rule_.bounds[0]) < size(rule_.bounds[1]) &&
           size(rule_.bounds[2]) < size(rule_.bounds[3]);
  }

  bool compute_constants() {
    for (uint32_t i = 0; i < rule_.term_count; ++i) {
      const Term& term = terms_[i];
      const std::span operands(term.operands, term.operand_count);
      if (term.role == Role::Variable) continue;
      if (term.role == Role::Operation &&
          !std::all_of(operands.begin(), operands.end(), [&](uint8_t j) { return is_known(j); })) {
        continue;
      }
      Numbers& numbers = *new (&storage_.numbers[i]) Numbers{shape(term)};
      known_ |= 1U << i;
      if (!(i < root_ ? read(i, numbers) : derive(i, numbers))) return false;
      const auto lanes = std::span(numbers.columns[0]).first(numbers.shape.lanes);
      if (term.is_guard && std::find(lanes.begin(), lanes.end(), 0) != lanes.end()) return false;
    }
    return true;
  }

  bool read(uint32_t index, Numbers& numbers) const {
    if (!read_numbers(module_, values_[index], numbers)) return false;
    if (terms_[index].role == Role::Constant) return true;
    // Among the real numbers there is one zero.
    const bool one_zero =
        rule_.exactness == Exactness::Inexact && numbers.shape.kind == ScalarKind::Float;
    const uint64_t minus_zero = uint64_t{1} << (numbers.shape.width - 1);
    for (uint32_t column = 0; column < numbers.shape.columns; ++column) {
      for (uint32_t lane = 0; lane < numbers.shape.lanes; ++lane) {
        const uint64_t bits = numbers.columns[column][lane];
        const uint64_t wanted = literal(terms_[index], column, lane);
        if (bits != wanted && !(one_zero && wanted == 0 && bits == minus_zero)) return false;
      }
    }
    return true;
  }

  bool derive(uint32_t index, Numbers& numbers) {
    const Term& term = terms_[index];
    if (term.role == Role::Operation && term.op != Op::CompositeConstruct) {
      InlineVector<Numbers, 3> operands;
      for (uint32_t i = 0; i < term.operand_count; ++i) operands.push_back(operand(term, i));
      const std::optional<Computed> computed = compute(term.op, numbers.shape, operands);
      const bool is_exact = rule_.exactness != Exactness::Inexact;
      if (!computed || computed->fidelity > (is_exact ? Fidelity::Exact : Fidelity::Approximate))
        return false;
      numbers.columns = computed->columns;
      if (!is_unrounded(term.op, operands, numbers, computed->fidelity)) rounded_ |= 1U << index;
      return true;
    }
    for (uint32_t column = 0; column < numbers.shape.columns; ++column) {
      for (uint32_t lane = 0; lane < numbers.shape.lanes; ++lane) {
        uint64_t& bits = numbers.columns[column][lane];
        if (term.role == Role::Operation) {
          bits = operand(term, 0).lane(lane);
        } else if (term.role == Role::PowerOfTwo) {
          bits = is_power_of_two(operand(term, 0).lane(lane), operand(term, 0).shape);
        } else if (term.role == Role::Unrounded) {
          bits = ~rounded_ >> term.operands[0] & 1;
        } else {
          bits = literal(term, column, lane);
        }
      }
    }
    return true;
  }

  const Numbers& operand(const Term& term, uint32_t index) const {
    return storage_.numbers[term.operands[index]];
  }

  uint64_t literal(const Term& term, uint32_t column, uint32_t lane) const {
    const Shape own = shape(term);
    if (own.kind == ScalarKind::Float) {
      return encode_float(
          term.role == Role::Identity ? static_cast<float>(column == lane) : term.number,
          own.width);
    }
    const uint32_t width = size(terms_[term.operands[0]].shape[1]);
    const uint64_t mask = ir::width_mask(own.width);
    switch (term.role) {
      case Role::Width: return width & mask;
      case Role::Least: return ~(ir::width_mask(width) >> 1) & mask;
      case Role::Greatest: return ir::width_mask(width) >> 1 & mask;
      case Role::Ones: return ir::width_mask(width) & mask;
      default: return static_cast<uint64_t>(static_cast<int64_t>(term.number)) & mask;
    }
  }

  /// A new constant takes its type from the pattern, so that it needs no new capability.
  Value type_for(const Shape& wanted) {
    for (uint32_t i = root_ + 1; i-- > 0;) {
      if (shape(terms_[i]) == wanted) return type_of(i);
    }
    for (uint32_t i = root_ + 1; i-- > 0 && wanted.columns == 1;) {
      const Shape is = shape(terms_[i]);
      if (is == Shape{wanted.kind, wanted.width, is.lanes}) {
        return ir::vector_type(module_, ir::scalar_type(module_, type_of(i)), wanted.lanes);
      }
    }
    return {};
  }

  Value value_of(uint32_t index) {
    if (index < root_ && !(index == rule_.result && is_known(index))) return values_[index];
    const Numbers& numbers = storage_.numbers[index];
    const Value type = type_for(numbers.shape);
    return type ? make_numbers(module_, type, numbers) : Value();
  }

  /// Whether operand `position` of a new instruction can be the matched term `index`.
  bool can_use(Op op, uint32_t position, uint32_t index) const {
    // Each use of an Undef may see another value, which the proof does not allow for.
    if (module_[values_[index]].op == Op::Undef) return false;
    if (op == Op::Select && position == 0) {
      return shape(terms_[index]).lanes == shape(terms_[root_]).lanes ||
             !ir::facts(module_, spec_.type).is_vector() || ir::selects_composites(module_);
    }
    if (!needs_one_type(op) ||
        (position > 0 && op != Op::Select && op != Op::UDiv && op != Op::UMod))
      return true;
    const bool is_splat = op == Op::CompositeConstruct;
    return type_of(index) == (is_splat ? ir::scalar_type(module_, spec_.type) : spec_.type);
  }

  Value build(const Term& term) {
    const ir::TypeFacts type = ir::facts(module_, spec_.type);
    if (needs_unsigned_result(term.op) && type.is_signed) return {};
    if (is_kernel(module_) && is_for_shaders(term.op)) return {};
    ir::Flags flags = on_all_ & Flag::RelaxedPrecision;
    InlineVector<Value, ir::kMaxLanes> operands;
    for (uint32_t i = 0; i < term.operand_count; ++i) {
      const uint32_t index = term.operands[i];
      if (index < root_ && !can_use(term.op, i, index)) return {};
      // A computed constant may lie outside the relaxed range.
      if (index > root_ && terms_[index].role != Role::Number) flags = {};
      const Value operand = value_of(index);
      if (!operand) return {};
      operands.push_back(operand);
    }
    while (term.op == Op::CompositeConstruct && operands.size() < type.lanes)
      operands.push_back(operands[0]);
    if (rule_.exactness != Exactness::Bitwise && is_precise()) flags |= Flag::NoContraction;
    const Value mode = takes_fast_math(term.op) ? spec_.decorations : Value();
    return builder_.build({term.op, spec_.type, operands, {}, flags, mode});
  }

  ir::Builder& builder_;
  ir::Module& module_;
  const ir::InstSpec& spec_;
  const Rule& rule_;
  const Term* terms_;
  const Value* values_;
  uint32_t root_;
  /// The flags that any, and that all, of the matched instructions have.
  ir::Flags on_any_;
  ir::Flags on_all_;
  std::array<uint8_t, kMaxVariables> variables_;
  /// A bit for each term whose numbers are filled in. Clearing them all would cost more than the
  /// rest of a firing.
  uint32_t known_ = 0;
  /// A bit for each of those that was rounded, in some lane.
  uint32_t rounded_ = 0;
  union Storage {
    Storage() {}
    Numbers numbers[kMaxTerms];
  } storage_;
};

}  // namespace

bool Site::fire(const Rule& rule, const char* paths) {
  InlineVector<Value, kMaxTerms> values;
  for (const char* at = paths; *at != '\0'; ++at) {
    Value value = spec_.operands[*at - '0'];
    while (*++at != ',') value = builder_.module()[value].operand(*at - '0');
    values.push_back(value);
  }
  Firing firing(builder_, spec_, rule, values.data());
  if (firing.check()) result_ = firing.make();
  const auto& observer = builder_.module().after_rule;
  if (result_ && observer) observer(kNames[rule.name]);
  return bool(result_);
}

}  // namespace sinter::rewrite::rules
