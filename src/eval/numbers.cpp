#include "eval/numbers.hpp"

namespace sinter::eval {

using ir::Module;
using ir::Op;
using ir::Value;

std::optional<Shape> shape_of(const Module& module, Value type) {
  const ir::Inst& inst = module[type];
  const bool is_pair =
      inst.op == Op::TypeStruct && inst.operand_count == 2 && inst.operand(0) == inst.operand(1);
  const uint32_t columns = inst.op == Op::TypeMatrix ? inst.literal(0) : is_pair ? 2 : 1;
  const ir::TypeFacts column = ir::facts(module, columns == 1 ? type : inst.operand(0));
  if (column.kind == ir::ScalarKind::None) return std::nullopt;
  return Shape{column.kind, column.width, column.lanes, columns};
}

bool read_numbers(const Module& module, Value constant, Numbers& numbers) {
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

Value make_numbers(Module& module, Value type, const Numbers& numbers) {
  if (numbers.shape.columns == 1) return ir::make_constant(module, type, numbers.columns[0]);
  InlineVector<Value, ir::kMaxLanes> members;
  for (uint32_t i = 0; i < numbers.shape.columns; ++i) {
    members.push_back(ir::make_constant(module, module[type].operand(0), numbers.columns[i]));
  }
  return module.intern({Op::ConstantComposite, type, members});
}

}  // namespace sinter::eval
