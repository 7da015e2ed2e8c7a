// SPIR-V's integer operations work on bits, whatever the signedness of their types. So casting
// their operands and results changes nothing:
//
//     %c : u32 = SDiv %a:i32, %b:u32     =>     %c = bitcast (SDiv %a, (bitcast %b))
//
// The exception is RelaxedPrecision, under which a type says how a short result is extended. An
// operation that is changed gets full precision.

#include <algorithm>
#include <optional>
#include <vector>

#include "avoid/avoid.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/kernels.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"

namespace sinter::avoid {
namespace {

using namespace ir;

enum class Sign { NotArithmetic, Signed, Unsigned, Either };

Sign sign_of(Op op) {
  using enum Op;
  switch (op) {
    case SNegate:
    case SDiv:
    case SRem:
    case SMod:
    case ShiftRightArithmetic:
    case BitFieldSExtract:
    case SLessThan:
    case SLessThanEqual:
    case SGreaterThan:
    case SGreaterThanEqual:
    case SConvert:
    case ConvertSToF:
    case ConvertFToS:
    case GlslSAbs:
    case GlslSSign:
    case GlslSMin:
    case GlslSMax:
    case GlslSClamp:
    case GlslFindSMsb: return Sign::Signed;
    case UDiv:
    case UMod:
    case ShiftRightLogical:
    case BitFieldUExtract:
    case ULessThan:
    case ULessThanEqual:
    case UGreaterThan:
    case UGreaterThanEqual:
    case UConvert:
    case ConvertUToF:
    case ConvertFToU:
    case GlslUMin:
    case GlslUMax:
    case GlslUClamp:
    case GlslFindUMsb: return Sign::Unsigned;
    case IAdd:
    case ISub:
    case IMul:
    case IEqual:
    case INotEqual:
    case BitwiseAnd:
    case BitwiseOr:
    case BitwiseXor:
    case Not:
    case ShiftLeftLogical:
    case BitFieldInsert:
    case BitReverse:
    case BitCount:
    case GlslFindILsb: return Sign::Either;
    default: return Sign::NotArithmetic;
  }
}

class SignMatcher {
 public:
  explicit SignMatcher(Module& module) : module_(module) {}

  void visit(Value value, const Inst& inst) {
    const Sign sign = sign_of(inst.op);
    if (sign == Sign::NotArithmetic) return;
    const bool is_signed = sign == Sign::Either ? prefers_signed(inst) : sign == Sign::Signed;
    builder_.move_before(value);
    std::vector<Value> operands;
    for (const Value operand : inst.operands()) {
      operands.push_back(cast(operand, with_sign(module_[operand].type, is_signed)));
    }
    InstSpec spec = inst.spec();
    spec.type = with_sign(inst.type, is_signed);
    if (spec.type == inst.type && std::ranges::equal(operands, inst.operands())) return;
    spec.operands = operands;
    spec.flags = spec.flags.without(Flag::RelaxedPrecision);
    const Value result = cast(builder_.insert(spec), inst.type);
    module_.replace(value, builder_.keeping_non_uniform(result, inst.flags));
  }

 private:
  /// As the result, or else as an operand that is no constant, since casting one is free.
  bool prefers_signed(const Inst& inst) const {
    if (facts(module_, inst.type).kind == ScalarKind::Int)
      return facts(module_, inst.type).is_signed;
    return facts_of(module_, inst.operand(is_constant(module_[inst.operand(0)]) ? 1 : 0)).is_signed;
  }

  /// A narrow type that is only for storage cannot be cast.
  Value with_sign(Value type, bool is_signed) {
    const TypeFacts is = facts(module_, type);
    if (is.kind != ScalarKind::Int || is.is_signed == is_signed || !is.is_data) return type;
    return vector_type(module_, int_type(module_, is.width, is_signed), is.lanes);
  }

  Value cast(Value value, Value type) {
    const Inst& inst = module_[value];
    if (inst.type == type) return value;
    if (const std::optional<LaneBits> lanes = known_lanes(module_, value)) {
      return make_constant(module_, type, *lanes);
    }
    const bool is_cast_of_it =
        inst.op == Op::Bitcast && inst.flags.empty() && module_[inst.operand(0)].type == type;
    return is_cast_of_it ? inst.operand(0) : builder_.build(Op::Bitcast, type, {value});
  }

  Module& module_;
  Builder builder_{module_};
};

}  // namespace

void mixed_signs(Module& module) {
  // Its integers have no sign, and may be given none.
  if (is_kernel(module)) return;
  SignMatcher matcher(module);
  ir::rewrite(module, [&](Value value, const Inst& inst) { matcher.visit(value, inst); });
}

}  // namespace sinter::avoid
