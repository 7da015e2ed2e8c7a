// A GPU takes some 25 instructions to divide integers, and most of them work on the divisor. With
// m = (2^32 - 1) / d, the high word of x * m is x / d or one less:
//
//     q = high(x * m);  r = x - q * d;  x / d = r >= d ? q + 1 : q

#include "preamble/division.hpp"

#include <algorithm>
#include <array>

#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/walk.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

class Divisions {
 public:
  explicit Divisions(ir::Module& module) : module_(module) {}

  void replace(Value value, const Inst& inst) {
    builder_.move_before(value);
    const uint32_t lanes = facts(module_, inst.type).lanes;
    word_ = vector_type(module_, int_type(module_, 32, false), lanes);
    boolean_ = vector_type(module_, bool_type(module_), lanes);
    const bool is_signed = inst.op != Op::UDiv && inst.op != Op::UMod;
    const Value dividend = apply(Op::Bitcast, {inst.operand(0)});
    const Value divisor = apply(Op::Bitcast, {inst.operand(1)});
    const Value x = is_signed ? apply(Op::GlslSAbs, {dividend}) : dividend;
    const Value d = is_signed ? apply(Op::GlslSAbs, {divisor}) : divisor;

    // The preamble may run where the division would not have.
    const Value m = apply(Op::UDiv, {number(UINT32_MAX), apply(Op::GlslUMax, {d, number(1)})});
    const Value q = builder_.extract(builder_.build(Op::UMulExtended, pair_type(lanes), {x, m}), 1);
    const Value r = apply(Op::ISub, {x, apply(Op::IMul, {q, d})});
    const Value is_short = builder_.build(Op::UGreaterThanEqual, boolean_, {r, d});
    Value result = inst.op == Op::UDiv || inst.op == Op::SDiv
                       ? apply(Op::Select, {is_short, apply(Op::IAdd, {q, number(1)}), q})
                       : apply(Op::Select, {is_short, apply(Op::ISub, {r, d}), r});
    if (is_signed) result = give_sign(inst.op, result, dividend, divisor);
    module_.define(value, {inst.type == word_ ? Op::CopyObject : Op::Bitcast, inst.type, {result}});
    module_.edit(value).flags = {};
  }

 private:
  Value give_sign(Op op, Value size, Value dividend, Value divisor) {
    const auto if_negative = [&](Value tested, Value yes, Value no) {
      const Value test = builder_.build(Op::SLessThan, boolean_, {tested, number(0)});
      return apply(Op::Select, {test, yes, no});
    };
    const Value signs = apply(Op::BitwiseXor, {dividend, divisor});
    const Value result =
        if_negative(op == Op::SDiv ? signs : dividend, apply(Op::SNegate, {size}), size);
    if (op != Op::SMod) return result;
    const Value is_exact = builder_.build(Op::IEqual, boolean_, {size, number(0)});
    const Value wrapped = if_negative(signs, apply(Op::IAdd, {result, divisor}), result);
    return apply(Op::Select, {is_exact, result, wrapped});
  }

  Value number(uint32_t bits) { return make_splat(module_, word_, bits); }
  Value apply(Op op, Values operands) {
    if (op == Op::Bitcast && module_[operands[0]].type == word_) return operands[0];
    return builder_.build(op, word_, operands);
  }
  Value pair_type(uint32_t lanes) {
    Value& type = pairs_[lanes - 1];
    if (!type) {
      type = module_.create({Op::TypeStruct, {}, {word_, word_}});
      module_.declare(Section::Globals, type);
    }
    return type;
  }

  ir::Module& module_;
  Builder builder_{module_};
  Value word_;
  Value boolean_;
  std::array<Value, kMaxLanes> pairs_;
};

}  // namespace

Originals multiply_for_divisions(ir::Module& module, const Twins& twins) {
  Divisions divisions(module);
  Originals originals;
  const auto visit = [&](Value value, const Inst& inst) {
    constexpr std::array kOps = {Op::UDiv, Op::UMod, Op::SDiv, Op::SMod, Op::SRem};
    if (std::ranges::count(kOps, inst.op) != 0 && twins.is_whole(inst.operand(1)) &&
        !is_constant(module[inst.operand(1)]) && twins.of(inst.operand(0)).empty() &&
        !inst.decorations && !inst.flags.has(Flag::NonUniform)) {
      originals.emplace_back(value, inst);
      divisions.replace(value, inst);
    }
  };
  walk(module, visit);
  return originals;
}

void restore(ir::Module& module, const Originals& originals) {
  for (const auto& [value, inst] : originals) module.define(value, inst.spec());
}

}  // namespace sinter::preamble
