#include "reflect/defaults.hpp"

#include "ir/constants.hpp"
#include "ir/decorations.hpp"

namespace sinter::reflecting {

using ir::Inst;
using ir::Op;
using ir::Value;

Defaults::Defaults(const ir::Module& module) : module_(module) {
  for (const Value value : module.insts(ir::Section::Globals)) {
    const Inst& inst = module[value];
    if (!inst.type || !ir::facts(module, inst.type).is_scalar()) continue;
    if (const auto bits = evaluate(inst)) {
      bits_[value] = *bits & ir::width_mask(ir::facts(module, inst.type).width);
    }
  }
  find_sizes();
}

std::optional<uint64_t> Defaults::evaluate(const Inst& inst) const {
  switch (inst.op) {
    case Op::ConstantNull:
    case Op::ConstantFalse:
    case Op::SpecConstantFalse: return 0;
    case Op::ConstantTrue:
    case Op::SpecConstantTrue: return 1;
    case Op::Constant:
    case Op::SpecConstant:
      if (inst.literal_count == 0) return std::nullopt;
      return inst.literal(0) | (inst.literal_count > 1 ? uint64_t{inst.literal(1)} << 32 : 0);
    case Op::SpecConstantOp: return evaluate_operation(inst);
    default: return std::nullopt;
  }
}

// Sizes are positive, so signed and unsigned operations agree on them.
std::optional<uint64_t> Defaults::evaluate_operation(const Inst& inst) const {
  const Op op = grammar::core_op(inst.literal(0)).value_or(Op::Nop);
  if (op == Op::CompositeExtract && inst.operand_count == 1 && inst.literal_count == 2) {
    const Inst& vector = module_[inst.operand(0)];
    const bool listed =
        vector.op == Op::SpecConstantComposite || vector.op == Op::ConstantComposite;
    if (!listed || inst.literal(1) >= vector.operand_count) return std::nullopt;
    return bits(vector.operand(inst.literal(1)));
  }
  if (inst.operand_count < 2 || !bits(inst.operand(0)) || !bits(inst.operand(1))) {
    return std::nullopt;
  }
  const uint64_t a = *bits(inst.operand(0));
  const uint64_t b = *bits(inst.operand(1));
  switch (op) {
    case Op::IAdd: return a + b;
    case Op::ISub: return a - b;
    case Op::IMul: return a * b;
    case Op::UDiv:
    case Op::SDiv: return b == 0 ? std::nullopt : std::optional(a / b);
    case Op::ShiftLeftLogical: return a << (b % 64);
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic: return a >> (b % 64);
    case Op::BitwiseAnd: return a & b;
    case Op::BitwiseOr: return a | b;
    case Op::IEqual: return a == b;
    case Op::INotEqual: return a != b;
    case Op::ULessThan:
    case Op::SLessThan: return a < b;
    case Op::UGreaterThan:
    case Op::SGreaterThan: return a > b;
    case Op::Select: return bits(a != 0 ? inst.operand(1) : inst.operands().back());
    default: return std::nullopt;
  }
}

void Defaults::find_sizes() {
  for (const Value value : module_.insts(ir::Section::Header)) {
    if (module_[value].op != Op::ExecutionModeId) continue;
    for (const Value operand : module_[value].operands().subspan(1)) sets_size_.insert(operand);
  }
  // Backwards, as a constant comes after its operands.
  const ir::Region& globals = module_[ir::Module::section(ir::Section::Globals)];
  for (Value value = globals.last; value; value = module_[value].previous) {
    const Inst& inst = module_[value];
    if (!inst.has(ir::Trait::Type) && !sets_size(value) && !is_workgroup_size(module_, value)) {
      continue;
    }
    for (const Value operand : inst.operands()) sets_size_.insert(operand);
  }
}

bool is_workgroup_size(const ir::Module& module, Value value) {
  const auto built_in = ir::find_decoration(module, value, grammar::Decoration::BuiltIn);
  return built_in && !built_in->empty() && module[value].op != Op::Variable &&
         grammar::BuiltIn{built_in->front()} == grammar::BuiltIn::WorkgroupSize;
}

}  // namespace sinter::reflecting
