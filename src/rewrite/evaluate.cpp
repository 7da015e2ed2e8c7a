// Constant folding: `compute` says what an instruction gives and how sure that is, and the module
// says how sure it has to be.

#include "rewrite/compute/compute.hpp"
#include "rewrite/folds.hpp"

namespace sinter::rewrite {
namespace {

using ir::Module;
using ir::Op;
using ir::Value;

constexpr size_t kMaxOperands = 4;

std::optional<Shape> shape_of(const Module& module, Value type) {
  const ir::Inst& inst = module[type];
  const bool is_pair =
      inst.op == Op::TypeStruct && inst.operand_count == 2 && inst.operand(0) == inst.operand(1);
  const uint32_t columns = inst.op == Op::TypeMatrix ? inst.literal(0) : is_pair ? 2 : 1;
  const ir::TypeFacts column = ir::facts(module, columns == 1 ? type : inst.operand(0));
  if (column.kind == ir::ScalarKind::None) return std::nullopt;
  return Shape{column.kind, column.width, column.lanes, columns};
}

bool read(const Module& module, Value constant, Numbers& numbers) {
  const ir::Inst& inst = module[constant];
  const std::optional<Shape> shape = shape_of(module, inst.type);
  if (!shape || !ir::is_constant(inst)) return false;
  numbers.shape = *shape;
  // A null matrix has no operands, and stays zero.
  const ir::Values columns = shape->columns == 1 ? ir::Values(&constant, 1) : inst.operands();
  for (size_t i = 0; i < columns.size(); ++i) {
    const std::optional<ir::LaneBits> lanes = ir::known_lanes(module, columns[i]);
    if (!lanes) return false;
    numbers.columns[i] = *lanes;
  }
  return true;
}

Value write(Module& module, Value type, uint32_t column_count, const Columns& columns) {
  if (column_count == 1) return ir::make_constant(module, type, columns[0]);
  InlineVector<Value, ir::kMaxLanes> members;
  for (uint32_t i = 0; i < column_count; ++i) {
    members.push_back(ir::make_constant(module, module[type].operand(0), columns[i]));
  }
  return module.intern({Op::ConstantComposite, type, members});
}

Fidelity worst_allowed(const Module& module, ir::Flags flags) {
  if (module.features.has(ir::Feature::FloatControls)) return Fidelity::Exact;
  if (module.features.has(ir::Feature::ExactFloats) || flags.has(ir::Flag::NoContraction)) {
    return Fidelity::Rounded;
  }
  return Fidelity::Approximate;
}

}  // namespace

Value evaluate(Module& module, const ir::InstSpec& spec) {
  const std::optional<Shape> result = shape_of(module, spec.type);
  if (!result || spec.operands.size() > kMaxOperands || !spec.literals.empty()) return {};
  std::array<Numbers, kMaxOperands> operands;
  for (size_t i = 0; i < spec.operands.size(); ++i) {
    if (!read(module, spec.operands[i], operands[i])) return {};
  }
  const std::optional<Computed> computed =
      compute(spec.op, *result, std::span(operands).first(spec.operands.size()));
  if (!computed || computed->fidelity > worst_allowed(module, spec.flags)) return {};
  return write(module, spec.type, result->columns, computed->columns);
}

}  // namespace sinter::rewrite
