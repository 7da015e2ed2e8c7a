// Integer expressions, on scalars and vectors alike. Each keeps its operands within what Vulkan
// defines: shift counts below the width, no zero divisor, no overflowing or negative remainder.
#include <bit>

#include "generator.hpp"

namespace sinter::random {
namespace {

constexpr spv::Op kTotalOperations[] = {spv::OpIAdd,      spv::OpIAdd,       spv::OpISub,
                                        spv::OpIMul,      spv::OpBitwiseAnd, spv::OpBitwiseOr,
                                        spv::OpBitwiseXor};
constexpr spv::Op kShifts[] = {spv::OpShiftLeftLogical, spv::OpShiftRightLogical,
                               spv::OpShiftRightArithmetic};

}  // namespace

Value Generator::convert(Value value, Type type, bool sign_extend) {
  const Word width = type->scalar()->width;
  if (value.type->scalar()->width != width) {
    const Type plain = builder_.vector(builder_.integer(width, false), type->lanes());
    value = sign_extend ? compute(spv::OpSConvert, type, {value})
                        : compute(spv::OpUConvert, plain, {value});
  }
  return value.type == type ? value : compute(spv::OpBitcast, type, {value});
}

Value Generator::operand(Node node, Type type, Word depth) {
  const Type scalar = type->scalar();
  const bool flip = node.aside(0).chance(15);
  const Type mixed = builder_.integer(scalar->width, scalar->is_signed != flip);
  return expression(node, builder_.vector(mixed, type->lanes()), depth);
}

Value Generator::masked(Node node, Type type, std::uint64_t mask, Word depth) {
  return compute(spv::OpBitwiseAnd, type,
                 {expression(node, type, depth), builder_.constant(type, mask)});
}

Value Generator::index(Node node, Word bound) {
  // Drivers are unreliable with narrow indices.
  const Type type = builder_.integer(32, node.chance(30));
  if (!node.option(60)) return builder_.constant(type, node.below(bound));
  // A bare loop counter becomes a constant if the loop is unrolled.
  const Value* counter = node.elect(scope_, [&](const Value& value) {
    return counter_bounds_.contains(value) && counter_bounds_.at(value) <= bound;
  });
  if (counter && node.aside(0).chance(70)) return *counter;
  if (std::has_single_bit(bound)) return masked(node.child(), type, bound - 1, 0);
  const Words operands = {expression(node.child(), builder_.word(), 0)};
  return node.chance(50)
             ? compute(spv::OpUMod, builder_.word(), concat(operands, {builder_.constant(bound)}))
             : glsl(GLSLstd450UMin, builder_.word(),
                    concat(operands, {builder_.constant(bound - 1)}));
}

Value Generator::arithmetic(Node& node, Type type, Word depth) {
  if (!type->of(Kind::Int)) return {};
  const Value first = operand(node.child(), type, depth);
  if (node.chance(15)) return compute(node.pick({spv::OpNot, spv::OpSNegate}), type, {first});
  const spv::Op op = node.pick(kTotalOperations);
  const Value second =
      node.chance(35) ? any_constant(node.child(), type) : operand(node.child(), type, depth);
  return compute(op, type, node.chance(50) ? Words{first, second} : Words{second, first});
}

// Two or three operations over the same few operands: the shapes that rewrite rules look for.
Value Generator::identity(Node& node, Type type, Word depth) {
  if (!type->of(Kind::Int)) return {};
  const Value a = operand(node.child(), type, depth);
  const Value b = operand(node.child(), type, 0);
  const auto any = [&] {
    const Word which = node.below(5);
    return which < 2 ? any_constant(node.child(), type) : which < 4 ? a : b;
  };
  const auto apply = [&](spv::Op op, Value first) {
    if (node.chance(20)) return compute(node.pick({spv::OpNot, spv::OpSNegate}), type, {first});
    const Value second = any();
    return compute(op, type, node.chance(60) ? Words{first, second} : Words{second, first});
  };
  const spv::Op inner = node.pick(kTotalOperations);
  const spv::Op outer = node.chance(40) ? inner : node.pick(kTotalOperations);
  const Value left = apply(inner, a);
  if (node.chance(70)) return apply(outer, left);
  return compute(outer, type, {left, apply(inner, node.chance(50) ? a : b)});
}

Value Generator::shift(Node& node, Type type, Word depth) {
  if (!type->of(Kind::Int)) return {};
  const Word width = type->scalar()->width;
  Value value = operand(node.child(), type, depth);
  const Type count_type = node.chance(60) ? type : any_integer(node, type->lanes());
  Value count;
  for (Word i = node.pick({1, 1, 2}); i > 0; --i) {
    if (count.id == 0 || node.chance(50)) {
      const Word fixed = node.pick({0U, 1U, width / 2, width - 1, node.below(width)});
      count = node.chance(60) ? builder_.constant(count_type, fixed)
                              : masked(node.child(), count_type, width - 1, depth);
    }
    value = compute(node.pick(kShifts), type, {value, count});
  }
  return value;
}

Value Generator::divide(Node& node, Type type, Word depth) {
  if (!type->of(Kind::Int)) return {};
  const spv::Op op = type->scalar()->is_signed || node.chance(20)
                         ? node.pick({spv::OpSDiv, spv::OpSDiv, spv::OpSRem, spv::OpSMod})
                         : node.pick({spv::OpUDiv, spv::OpUMod});
  const bool remainder = op == spv::OpSRem || op == spv::OpSMod;
  const std::uint64_t positive = type->mask() >> 1;
  const Value dividend = remainder ? masked(node.child(), type, positive, depth)
                                   : expression(node.child(), type, depth);
  if (node.chance(35)) {
    const Value some = masked(node.child(), type, node.chance(50) ? positive : 14, depth);
    const Value divisor = compute(spv::OpBitwiseOr, type, {some, builder_.constant(type, 1)});
    return compute(op, type, {dividend, divisor});
  }
  std::uint64_t divisor = edge_bits(node, type->scalar()->width);
  divisor &= remainder ? positive : type->mask();
  if (divisor == 0 || (op == spv::OpSDiv && divisor == type->mask())) divisor = 4;
  return compute(op, type, {dividend, builder_.constant(type, divisor)});
}

Value Generator::extremum(Node& node, Type type, Word depth) {
  if (!type->of(Kind::Int)) return {};
  const Value first = operand(node.child(), type, depth);
  const Word style = node.below(10);
  if (style < 3) return glsl(node.pick({GLSLstd450SAbs, GLSLstd450SSign}), type, {first});
  if (style < 5) {
    const GLSLstd450 op = node.pick({GLSLstd450SClamp, GLSLstd450UClamp});
    const std::uint64_t low = node.below(8) - std::uint64_t{op == GLSLstd450SClamp ? 6U : 0U};
    return glsl(
        op, type,
        {first, builder_.constant(type, low), builder_.constant(type, low + node.below(99))});
  }
  const GLSLstd450 op = node.pick({GLSLstd450SMin, GLSLstd450SMax, GLSLstd450UMin, GLSLstd450UMax});
  return glsl(op, type, {first, operand(node.child(), type, depth)});
}

Value Generator::bit_operation(Node& node, Type type, Word depth) {
  // Vulkan has most of these at 32 bits only.
  if (!type->of(Kind::Int) || type->scalar()->width != 32) return {};
  const Value base = expression(node.child(), type, depth);
  const Word style = node.below(10);
  if (style < 2) return compute(node.pick({spv::OpBitCount, spv::OpBitReverse}), type, {base});
  if (style < 4) {
    return glsl(node.pick({GLSLstd450FindILsb, GLSLstd450FindSMsb, GLSLstd450FindUMsb}), type,
                {base});
  }
  if (style < 6) {
    const spv::Op op = type->scalar()->is_signed
                           ? spv::OpSMulExtended
                           : node.pick({spv::OpIAddCarry, spv::OpISubBorrow, spv::OpUMulExtended});
    const Value second = expression(node.child(), type, depth);
    const Value pair = compute(op, builder_.structure({type, type}), {base, second});
    return compute(spv::OpCompositeExtract, type, {pair, node.chance(75) ? 1U : 0U});
  }
  const Word count = node.pick({0U, 1U, 8U, 16U, 32U, node.below(32)});
  const Words field = {index(node.child(), 33 - count), builder_.constant(count)};
  if (style < 8) {
    return compute(spv::OpBitFieldInsert, type,
                   concat({base, expression(node.child(), type, depth)}, field));
  }
  return compute(node.pick({spv::OpBitFieldSExtract, spv::OpBitFieldUExtract}), type,
                 concat({base}, field));
}

Value Generator::conversion(Node& node, Type type, Word depth) {
  if (!type->of(Kind::Int)) return {};
  const Type scalar = node.pick(integers_);
  const Word bits = type->scalar()->width * type->lanes();
  const Word lanes = bits / scalar->width;
  if (lanes != type->lanes() && lanes <= 4 && bits % scalar->width == 0 && node.chance(40)) {
    return compute(spv::OpBitcast, type,
                   {expression(node.child(), builder_.vector(scalar, lanes), depth)});
  }
  const Value source = expression(node.child(), builder_.vector(scalar, type->lanes()), depth);
  return convert(source, type, node.chance(50));
}

Value Generator::comparison(Node& node, Type type, Word depth) {
  if (!type->of(Kind::Bool)) return {};
  const Type compared = any_integer(node, type->lanes());
  if (node.chance(25)) {
    const std::uint64_t bit = 1U << node.below(3);
    const spv::Op op = node.pick({spv::OpIEqual, spv::OpINotEqual});
    return compute(op, type,
                   {masked(node.child(), compared, bit, depth), builder_.constant(compared, 0)});
  }
  const auto op = static_cast<spv::Op>(node.between(spv::OpIEqual, spv::OpSLessThanEqual));
  const Value first = operand(node.child(), compared, depth);
  const Value second =
      node.chance(50) ? any_constant(node.child(), compared) : operand(node.child(), compared, 0);
  return compute(op, type, node.chance(75) ? Words{first, second} : Words{second, first});
}

}  // namespace sinter::random
