// With x and y varying, and u and v uniform:
//
//     x / u               =>  x * (1 / u)
//     (x * u) * v         =>  x * (u * v)             and likewise sums, && and ||
//     (x * u) * (y * v)   =>  (x * y) * (u * v)
//     U * (V * x)         =>  (U * V) * x             for matrices
//
// Vulkan allows all of these unless an operation is NoContraction. Products are not multiplied out,
// which could turn an exact zero into rounding error.

#include "preamble/regroup.hpp"

#include <cmath>
#include <optional>

#include "analysis/uses.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "rewrite/compute/compute.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

/// The operation that `op` is a form of, if that is associative and commutative.
std::optional<Op> family_of(Op op) {
  switch (op) {
    case Op::FSub: return Op::FAdd;
    case Op::ISub: return Op::IAdd;
    case Op::VectorTimesScalar: return Op::FMul;
    case Op::FAdd:
    case Op::FMul:
    case Op::IAdd:
    case Op::IMul:
    case Op::LogicalAnd:
    case Op::LogicalOr: return op;
    default: return std::nullopt;
  }
}

class Regrouper {
 public:
  Regrouper(const Stage& stage, const Twins& twins)
      : stage_(stage), module_(*stage.module), twins_(twins), uses_(analysis::count_uses(module_)) {}

  Originals run() {
    for_each_function(module_, [&](Value /*value*/, const Inst& function) {
      walk(module_, function.body(), [&](Value value, const Inst& inst) {
        if (!may_change(value)) return;
        builder_.move_before(value);
        if (inst.op == Op::FDiv && !getenv("P_NODIV")) multiply_by_reciprocal(value, inst);
        if (!getenv("P_NOGATHER")) gather(value, inst);
        multiply_matrices_first(value, inst);
      });
    });
    return std::move(originals_);
  }

 private:
  /// An operand, which may be one that is subtracted.
  struct Term {
    Value value;
    bool is_negated = false;
  };
  /// A value as two operands, of which either may be missing.
  struct Parts {
    Term varying;
    Term uniform;
  };

  bool is_uniform(Value value) const { return twins_.is_whole(value) || made_.contains(value); }

  bool may_change(Value value) const {
    const Inst& inst = module_[value];
    return lane_count(module_, inst.type) != 0 && !is_uniform(value) && !inst.decorations &&
           !inst.flags.has({Flag::NoContraction, Flag::NonUniform}) &&
           !stage_.pinned.contains(value) &&
           (stage_.may_round || column_facts(module_, inst.type).kind != ScalarKind::Float);
  }

  /// Whether `inner` goes if `user` no longer needs it. Work is not pulled into a loop.
  bool is_absorbed(Value inner, const Inst& user) const {
    return uses_.get(inner) == 1 && module_[inner].parent == user.parent && may_change(inner);
  }

  Value make_uniform(const InstSpec& spec) {
    const Value value = builder_.build(spec);
    made_.insert(value);
    return value;
  }

  void change(Value value, Op op, Values operands) {
    originals_.emplace_back(value, module_[value]);
    module_.define(value, {op, module_[value].type, operands});
    module_.edit(value).flags = {};
  }

  void multiply_by_reciprocal(Value value, const Inst& inst) {
    const Value divisor = inst.operand(1);
    if (!is_uniform(divisor)) return;
    const Value one = make_splat(module_, inst.type, rewrite::encode_float(1, 32));
    const Value reciprocal = make_uniform({Op::FDiv, inst.type, {one, divisor}});
    change(value, Op::FMul, {inst.operand(0), reciprocal});
  }

  /// Adding so large a constant may be a way to round.
  bool is_large(Value value) const {
    constexpr double kLargest = 256;
    const LaneBits lanes = known_lanes(module_, value).value_or(LaneBits());
    return std::ranges::any_of(
        lanes, [](uint64_t bits) { return !(std::abs(rewrite::decode_float(bits, 32)) <= kLargest); });
  }

  static std::array<Term, 2> terms_of(const Inst& inst, bool is_negated) {
    const bool subtracts = inst.op == Op::FSub || inst.op == Op::ISub;
    return {{{inst.operand(0), is_negated}, {inst.operand(1), is_negated != subtracts}}};
  }

  Parts parts_of(Term term, const Inst& user) const {
    const Inst& inner = module_[term.value];
    if (is_uniform(term.value)) return {.uniform = term};
    if (family_of(inner.op) == family_of(user.op) && is_absorbed(term.value, user)) {
      const auto [first, second] = terms_of(inner, term.is_negated);
      if (is_uniform(first.value)) return {second, first};
      if (is_uniform(second.value)) return {first, second};
    }
    return {.varying = term};
  }

  /// The operation on two terms, and whether its result is still to be negated.
  struct Combination {
    Op op;
    Value type;
    std::array<Value, 2> operands;
    bool is_negated;
  };

  Combination combine(Op family, Term a, Term b) const {
    if (lanes_in(module_, a.value) < lanes_in(module_, b.value) || (a.is_negated && !b.is_negated)) {
      std::swap(a, b);
    }
    Op op = family;
    if (lanes_in(module_, a.value) != lanes_in(module_, b.value)) op = Op::VectorTimesScalar;
    if (a.is_negated != b.is_negated) op = family == Op::FAdd ? Op::FSub : Op::ISub;
    return {op, module_[a.value].type, {a.value, b.value}, a.is_negated};
  }

  void gather(Value value, const Inst& inst) {
    const std::optional<Op> family = family_of(inst.op);
    if (!family) return;
    const std::array<Term, 2> terms = terms_of(inst, false);
    const Parts a = parts_of(terms[0], inst);
    const Parts b = parts_of(terms[1], inst);
    if (!a.uniform.value || !b.uniform.value || (!a.varying.value && !b.varying.value) ||
        (family == Op::FAdd && (is_large(a.uniform.value) || is_large(b.uniform.value)))) {
      return;
    }
    const Combination shared = combine(*family, a.uniform, b.uniform);
    const Term uniform = {make_uniform({shared.op, shared.type, shared.operands}),
                          shared.is_negated};
    Term varying = a.varying.value ? a.varying : b.varying;
    if (a.varying.value && b.varying.value) {
      const Combination rest = combine(*family, a.varying, b.varying);
      varying = {builder_.build(rest.op, rest.type, rest.operands), rest.is_negated};
    }
    Combination whole = combine(*family, varying, uniform);
    if (whole.is_negated) {
      const Op negate = family == Op::FAdd ? Op::FNegate : Op::SNegate;
      const Value opposite = make_uniform({negate, shared.type, {uniform.value}});
      whole = combine(*family, varying, {opposite});
    }
    change(value, whole.op, whole.operands);
  }

  void multiply_matrices_first(Value value, const Inst& inst) {
    if (inst.op != Op::MatrixTimesVector && inst.op != Op::VectorTimesMatrix &&
        inst.op != Op::MatrixTimesMatrix) {
      return;
    }
    // The side on which the uniform matrices stand.
    const size_t side = is_uniform(inst.operand(0)) ? 0 : 1;
    const Value outer = inst.operand(side);
    const Inst& inner = module_[inst.operand(1 - side)];
    if (inner.op != inst.op || !is_absorbed(inst.operand(1 - side), inst) || !is_uniform(outer) ||
        !is_uniform(inner.operand(side))) {
      return;
    }
    const Value left = side == 0 ? outer : inner.operand(side);
    const Value right = side == 0 ? inner.operand(side) : outer;
    const Inst& left_type = module_[module_[left].type];
    const Inst& right_type = module_[module_[right].type];
    if (left_type.op != Op::TypeMatrix || right_type.op != Op::TypeMatrix) return;
    const Value type =
        module_.intern({Op::TypeMatrix, {}, left_type.operands(), right_type.literals()});
    std::array<Value, 2> operands;
    operands[side] = make_uniform({Op::MatrixTimesMatrix, type, {left, right}});
    operands[1 - side] = inner.operand(1 - side);
    change(value, inst.op, operands);
  }

  const Stage& stage_;
  ir::Module& module_;
  const Twins& twins_;
  const IdMap<Value, uint32_t> uses_;
  Builder builder_{module_};
  /// The uniform values made here.
  IdSet<Value> made_;
  Originals originals_;
};

}  // namespace

Originals regroup(const Stage& stage, const Twins& twins) { return Regrouper(stage, twins).run(); }

void restore(ir::Module& module, const Originals& originals) {
  for (auto at = originals.rbegin(); at != originals.rend(); ++at) {
    module.define(at->first, at->second.spec());
  }
}

}  // namespace sinter::preamble
