#include "registers.hpp"

#include <algorithm>

namespace sinter::random {

Scalar Registers::lane(Id value, std::size_t index) {
  const auto cells = (*this)[value];
  // A struct has no width, but OpSelect passes its cells on untouched.
  return {cells[cells.size() == 1 ? 0 : index], code_->layout_of(value).width};
}

std::uint64_t Registers::decisive(Id value) {
  const Cell cell = (*this)[value][0];
  if (!cell.defined) undefined_behaviour("an address or a branch depends on an undefined value");
  return cell.bits;
}

Code::Part Registers::locate(Id composite, std::span<const Word> path) const {
  Code::Part part = {code_->definition(composite).type, 0};
  for (const Word index : path) part = code_->part(part, index);
  return part;
}

void Registers::compute(const Instruction& instruction) {
  Registers& self = *this;
  const auto in = instruction.operands;
  if (instruction.type == 0) unsupported("opcode " + std::to_string(instruction.op));
  const auto out = self[instruction.result];
  const auto fill = [&](Cell cell) { std::fill(out.begin(), out.end(), cell); };
  const auto copy = [&](Id value, std::size_t offset) {
    const auto cells = self[value];
    std::copy(cells.begin(), cells.end(), out.data() + offset);
    return offset + cells.size();
  };
  switch (instruction.op) {
    case spv::OpUndef: return fill({});
    case spv::OpConstantNull:
    case spv::OpConstantFalse:
    case spv::OpSpecConstantFalse: return fill({0, true});
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue: return fill({1, true});
    case spv::OpConstant:
    case spv::OpSpecConstant:
      return fill(integer_cell(in[0] | std::uint64_t{in.size() > 1 ? in[1] : 0} << 32,
                               code_->layout(instruction.type).width));
    case spv::OpSpecConstantOp:
      return compute(
          {static_cast<spv::Op>(in[0]), instruction.type, instruction.result, in.subspan(1)});
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite:
    case spv::OpCompositeConstruct:
    case spv::OpCopyObject:
    case spv::OpCopyLogical: {
      std::size_t offset = 0;
      for (const Id part : in) offset = copy(part, offset);
      return;
    }
    case spv::OpCompositeExtract:
      std::copy_n(self[in[0]].data() + locate(in[0], in.subspan(1)).offset, out.size(), out.data());
      return;
    case spv::OpCompositeInsert:
      copy(in[1], 0);
      copy(in[0], locate(in[1], in.subspan(2)).offset);
      return;
    case spv::OpVectorExtractDynamic:
      return fill(self[in[0]][code_->part(locate(in[0], {}), decisive(in[1])).offset]);
    case spv::OpVectorInsertDynamic:
      copy(in[0], 0);
      copy(in[1], code_->part(locate(in[0], {}), decisive(in[2])).offset);
      return;
    case spv::OpVectorShuffle: return shuffle(instruction);
    case spv::OpBitcast: return bitcast(instruction);
    case spv::OpIAddCarry:
    case spv::OpISubBorrow:
    case spv::OpUMulExtended:
    case spv::OpSMulExtended: return extended(instruction);
    case spv::OpAny:
    case spv::OpAll: {
      const spv::Op op = instruction.op == spv::OpAny ? spv::OpLogicalOr : spv::OpLogicalAnd;
      out[0] = self[in[0]][0];
      for (const Cell& cell : self[in[0]]) out[0] = evaluate_core(op, 1, {{{out[0]}, {cell}}});
      return;
    }
    case spv::OpTranspose: {
      const std::size_t columns = code_->layout(instruction.type).parts.size();
      const std::size_t rows = out.size() / columns;
      for (std::size_t i = 0; i < out.size(); ++i)
        out[i] = self[in[0]][i % rows * columns + i / rows];
      return;
    }
    case spv::OpOuterProduct: return multiply(instruction, 1);
    case spv::OpDot:
    case spv::OpVectorTimesMatrix:
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix:
      return multiply(instruction, code_->layout_of(in[0]).parts.size());
    default: return compute_lanes(instruction);
  }
}

void Registers::compute_lanes(const Instruction& instruction) {
  const bool is_glsl = instruction.op == spv::OpExtInst;
  const auto in = instruction.operands.subspan(is_glsl ? 2 : 0);
  const auto out = (*this)[instruction.result];
  const Word width = code_->layout(instruction.type).width;
  Scalars operands = {};
  if (in.size() > operands.size()) unsupported("opcode " + std::to_string(instruction.op));
  for (std::size_t i = 0; i < out.size(); ++i) {
    for (std::size_t j = 0; j < in.size(); ++j) operands[j] = lane(in[j], i);
    out[i] = is_glsl ? evaluate_glsl(instruction.operands[1], width, operands)
                     : evaluate_core(instruction.op, width, operands);
  }
}

void Registers::shuffle(const Instruction& instruction) {
  constexpr Word kUndefinedLane = 0xffffffff;
  const auto first = (*this)[instruction.operands[0]];
  const auto second = (*this)[instruction.operands[1]];
  Cell* out = (*this)[instruction.result].data();
  for (const Word from : instruction.operands.subspan(2)) {
    *out++ = from == kUndefinedLane ? Cell{}
             : from < first.size()  ? first[from]
                                    : second[from - first.size()];
  }
}

// Lower lanes hold the lower bits.
void Registers::bitcast(const Instruction& instruction) {
  const auto in = (*this)[instruction.operands[0]];
  const auto out = (*this)[instruction.result];
  const Word in_width = code_->layout_of(instruction.operands[0]).width;
  const Word out_width = code_->layout(instruction.type).width;
  std::fill(out.begin(), out.end(), Cell{0, true});
  for (std::size_t bit = 0; bit < out.size() * out_width; bit += 8) {
    const Cell& from = in[bit / in_width];
    Cell& to = out[bit / out_width];
    to.bits |= (from.bits >> bit % in_width & 0xff) << bit % out_width;
    to.defined = to.defined && from.defined;
  }
}

// The low and the high half of a result twice as wide.
void Registers::extended(const Instruction& instruction) {
  const auto out = (*this)[instruction.result];
  const std::size_t lanes = out.size() / 2;
  for (std::size_t i = 0; i < lanes; ++i) {
    const Scalar a = lane(instruction.operands[0], i);
    const Scalar b = lane(instruction.operands[1], i);
    if (a.width > 32) unsupported("64-bit extended arithmetic");
    std::uint64_t wide = a.as_signed() * b.as_signed();
    if (instruction.op == spv::OpUMulExtended) wide = a.as_unsigned() * b.as_unsigned();
    if (instruction.op == spv::OpIAddCarry) wide = a.as_unsigned() + b.as_unsigned();
    if (instruction.op == spv::OpISubBorrow) wide = a.as_unsigned() - b.as_unsigned();
    out[i] = integer_cell(wide, a.width);
    out[lanes + i] =
        integer_cell(wide >> a.width, instruction.op == spv::OpISubBorrow ? 1 : a.width);
    out[i].defined = out[lanes + i].defined = a.cell.defined && b.cell.defined;
  }
}

// Every product is one of column-major matrices, the left with `inner` columns.
void Registers::multiply(const Instruction& instruction, std::size_t inner) {
  const Id left = instruction.operands[0];
  const Id right = instruction.operands[1];
  const auto out = (*this)[instruction.result];
  const std::size_t rows = (*this)[left].size() / inner;
  for (std::size_t i = 0; i < out.size(); ++i) {
    double sum = 0;
    bool defined = true;
    for (std::size_t k = 0; k < inner; ++k) {
      const Scalar a = lane(left, k * rows + i % rows);
      const Scalar b = lane(right, i / rows * inner + k);
      sum += a.as_real() * b.as_real();
      defined = defined && a.cell.defined && b.cell.defined;
    }
    out[i] = defined ? real_cell(sum, code_->layout(instruction.type).width) : Cell{};
  }
}

}  // namespace sinter::random
