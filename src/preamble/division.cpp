// A GPU takes some 25 instructions to divide integers, and most of them work on the divisor. With
// m = (2^32 - 1) / d, the high word of x * m is x / d or one less:
//
//     q = high(x * m);  r = x - q * d;  x / d = r >= d ? q + 1 : q

#include "preamble/division.hpp"

#include <algorithm>
#include <array>

#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "stage/term.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;
using stage::apply;
using stage::kUint;
using stage::Term;

/// Gives the result of a signed `op` from that of the unsigned one. All are taken as uints.
Term give_sign(Op op, const Term& size, const Term& dividend, const Term& divisor) {
  const auto if_negative = [](const Term& tested, const Term& yes, const Term& no) {
    return select(compare(Op::SLessThan, tested, 0), yes, no);
  };
  const Term signs = dividend ^ divisor;
  const Term result = if_negative(op == Op::SDiv ? signs : dividend, -size, size);
  if (op != Op::SMod) return result;
  const Term is_exact = equal(size, 0);
  return select(is_exact, result, if_negative(signs, result + divisor, result));
}

class Divisions {
 public:
  explicit Divisions(ir::Module& module) : module_(module) {}

  void replace(Value value, const Inst& inst) {
    builder_.move_before(value);
    const bool is_signed = inst.op != Op::UDiv && inst.op != Op::UMod;
    const Term dividend = Term(builder_, inst.operand(0)).bitcast(kUint);
    const Term divisor = Term(builder_, inst.operand(1)).bitcast(kUint);
    const Term x = is_signed ? apply(Op::GlslSAbs, {dividend}) : dividend;
    const Term d = is_signed ? apply(Op::GlslSAbs, {divisor}) : divisor;

    // The preamble may run where the division would not have.
    const Term q = high_product(x, UINT32_MAX / max(d, 1));
    const Term r = x - q * d;
    const Term is_short = compare(Op::UGreaterThanEqual, r, d);
    const bool is_quotient = inst.op == Op::UDiv || inst.op == Op::SDiv;
    Term result = is_quotient ? select(is_short, q + 1, q) : select(is_short, r - d, r);
    if (is_signed) result = give_sign(inst.op, result, dividend, divisor);
    const Op copy = inst.type == result.type() ? Op::CopyObject : Op::Bitcast;
    module_.define(value, {copy, inst.type, {result.value()}});
    module_.edit(value).flags = {};
  }

 private:
  Term high_product(const Term& a, const Term& b) {
    Value& pair = pairs_[a.lanes() - 1];
    if (!pair) {
      pair = module_.create({Op::TypeStruct, {}, {a.type(), a.type()}});
      module_.declare(Section::Globals, pair);
    }
    const Value product = builder_.build(Op::UMulExtended, pair, {a.value(), b.value()});
    return {builder_, builder_.extract(product, 1)};
  }

  ir::Module& module_;
  Builder builder_{module_};
  std::array<Value, kMaxLanes> pairs_;
};

}  // namespace

Originals multiply_for_divisions(ir::Module& module, const Twins& twins) {
  Divisions divisions(module);
  Originals originals;
  walk(module, [&](Value value, const Inst& inst) {
    if (std::ranges::count(kIntegerDivisions, inst.op) == 0 || !is_transparent(inst)) return;
    const Value dividend = inst.operand(0);
    const Value divisor = inst.operand(1);
    // A driver does this itself for a constant, and a uniform quotient is hoisted whole.
    if (!twins.is_whole(divisor) || is_constant(module[divisor]) || !twins.of(dividend).empty())
      return;
    originals.emplace_back(value, inst);
    divisions.replace(value, inst);
  });
  return originals;
}

void restore(ir::Module& module, const Originals& originals) {
  for (const auto& [value, inst] : originals) module.define(value, inst.spec());
}

}  // namespace sinter::preamble
