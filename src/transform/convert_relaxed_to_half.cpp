// RelaxedPrecision lets a device round an operation's operands and result to 16 bits, so doing that
// in the shader gives one of the results that were allowed:
//
//     %s = relaxed add a, b;  %p = relaxed mul %s, c
//     =>  %s = add (half a), (half b);  %p = float (mul %s, (half c))
//
// Memory, samples, derivatives, matrices and phis keep their 32 bits, and so the interface does.
// Conversions that are unused or repeated are left for `simplify` and `dead-code`.

#include "transform/convert_relaxed_to_half.hpp"

#include <algorithm>
#include <vector>

#include "analysis/lanes.hpp"
#include "eval/compute.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/walk.hpp"
#include "stage/types.hpp"

namespace sinter::transform {
namespace {

using namespace ir;

class HalfConverter {
 public:
  explicit HalfConverter(Module& module) : module_(module) {}

  void visit(Value value, const Inst& inst) {
    if (!inst.flags.has(Flag::RelaxedPrecision) || inst.decorations) return;
    if (!is_arithmetic(inst) && !moves_halves(inst)) return;
    builder_.move_before(value);
    std::vector<Value> operands;
    for (const Value operand : inst.operands()) {
      operands.push_back(is_float32(module_[operand].type) ? to_half(operand) : operand);
    }
    const bool is_comparison = !is_float32(inst.type);
    const Value result = builder_.insert({inst.op, is_comparison ? inst.type : half_type(inst.type),
                                          operands, inst.literals(), unrelaxed(inst.flags)});
    if (is_comparison) return module_.replace(value, result);
    module_.define(value, {Op::FConvert, inst.type, {result}});
    module_.edit(value).flags = inst.flags & Flag::NonUniform;
    halves_[value] = result;
  }

 private:
  static Flags unrelaxed(Flags flags) {
    return flags & Flags(Flag::NoContraction, Flag::NonUniform);
  }

  bool is_float32(Value type) const {
    return facts(module_, type).kind == ScalarKind::Float && facts(module_, type).width == 32;
  }

  /// Ops with a signature take floats of any width, apart from the one that quantises.
  bool is_arithmetic(const Inst& inst) const {
    return *grammar::signature(inst.op) != '\0' && inst.op != Op::QuantizeToF16 &&
           inst.op != Op::FConvert &&
           (is_float32(inst.type) || facts(module_, inst.type).kind == ScalarKind::Bool) &&
           std::ranges::all_of(inst.operands(),
                               [&](Value operand) { return is_float32(module_[operand].type); });
  }

  /// Moving lanes gains nothing by itself, but saves converting there and back.
  bool moves_halves(const Inst& inst) const {
    const bool moves = analysis::only_copies(inst.op) || inst.op == Op::Select;
    return moves && is_float32(inst.type) &&
           std::ranges::any_of(inst.operands(),
                               [&](Value operand) { return bool(halves_.get(operand)); });
  }

  Value half_type(Value type) {
    if (!module_.features.has(Feature::Float16)) {
      require_capability(module_, grammar::Capability::Float16);
    }
    return stage::type_of(module_, stage::kFloat.with_width(16), facts(module_, type).lanes);
  }

  Value to_half(Value value) {
    if (const Value half = halves_.get(value)) return half;
    const Value type = half_type(module_[value].type);
    std::optional<LaneBits> lanes = known_lanes(module_, value);
    if (!lanes) return builder_.build(Op::FConvert, type, {value});
    for (uint64_t& bits : *lanes) bits = eval::encode_float(eval::decode_float(bits, 32), 16);
    return make_constant(module_, type, *lanes);
  }

  Module& module_;
  Builder builder_{module_};
  /// What each converted result was widened from.
  IdMap<Value, Value> halves_;
};

}  // namespace

void convert_relaxed_to_half(Module& module) {
  // The module's float controls say nothing of a width that it did not use.
  if (module.features.has(Feature::FloatControls)) return;
  HalfConverter converter(module);
  ir::rewrite(module, [&](Value value, const Inst& inst) { converter.visit(value, inst); });
}

}  // namespace sinter::transform
