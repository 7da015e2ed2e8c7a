// Float expressions whose results are exact however they are rearranged or fused.
//
// Every float in scope or in memory is *small*: an integer from -8 to 8. At most two levels of
// arithmetic on those give a *wide* float, a multiple of 1/16 below 2^20, which still fits a
// significand of 24 bits. A wide float is at once compared, converted or made small again.
#include "generator.hpp"

namespace sinter::random {

Value Generator::float_from_integer(Node& node, Type type, Word depth) {
  const Type integer = builder_.vector(builder_.word(), type->lanes());
  const Value bits = masked(node.child(), integer, 7, depth);
  if (node.chance(50)) return compute(spv::OpConvertUToF, type, {bits});
  return compute(spv::OpConvertSToF, type,
                 {compute(spv::OpISub, integer, {bits, builder_.constant(integer, 4)})});
}

Value Generator::small_float(Node& node, Type type, Word depth) {
  const auto clamp = [&](Value whole) {
    return glsl(
        GLSLstd450FClamp, whole.type,
        {whole, builder_.real_constant(whole.type, -8), builder_.real_constant(whole.type, 8)});
  };
  if (type->kind == Kind::Matrix && node.chance(70)) {
    const Value product = linear_algebra(node, type, 0);
    Words columns;
    for (Word i = 0; i < type->count(); ++i) {
      columns.push_back(clamp(emit(spv::OpCompositeExtract, type->parts[i], {product, i})));
    }
    return compute(spv::OpCompositeConstruct, type, columns);
  }
  if (type->kind == Kind::Matrix) {
    const Type column = builder_.vector(real_, type->count());
    const Type transposed = builder_.matrix(column, type->parts[0]->count());
    return compute(spv::OpTranspose, type, {expression(node.child(), transposed, depth)});
  }
  if (!type->of(Kind::Float)) return {};
  const Word style = node.below(10);
  if (style == 0) return float_from_integer(node, type, depth);
  if (style < 6) {
    const GLSLstd450 round = node.pick({GLSLstd450Floor, GLSLstd450Ceil, GLSLstd450Trunc});
    return clamp(glsl(round, type, {wide_float(node.child(), type, node.between(1, 2))}));
  }
  const Value first = expression(node.child(), type, depth);
  if (style == 6) return compute(spv::OpFNegate, type, {first});
  if (style == 7) return glsl(node.pick({GLSLstd450FAbs, GLSLstd450FSign}), type, {first});
  const GLSLstd450 op = node.pick({GLSLstd450FMin, GLSLstd450FMax, GLSLstd450Step});
  return glsl(op, type, {first, expression(node.child(), type, depth)});
}

Value Generator::from_float(Node& node, Type type, Word /*depth*/) {
  if (!real_) return {};
  const Type real = builder_.vector(real_, type->lanes());
  if (type->of(Kind::Bool)) {
    const auto op =
        static_cast<spv::Op>(node.between(spv::OpFOrdEqual, spv::OpFUnordGreaterThanEqual));
    return compute(op, type,
                   {wide_float(node.child(), real, 1), wide_float(node.child(), real, 0)});
  }
  if (!type->of(Kind::Int) || type->scalar()->width < 32) return {};
  const Value wide = wide_float(node.child(), real, 2);
  if (node.chance(80)) return compute(spv::OpConvertFToS, type, {wide});
  const Type plain = builder_.vector(builder_.word(), type->lanes());
  return convert(compute(spv::OpConvertFToU, plain, {glsl(GLSLstd450FAbs, real, {wide})}), type,
                 false);
}

Value Generator::wide_float(Node node, Type type, Word depth) {
  if (depth == 0 || node.cut()) return expression(node, type, 0);
  if (type->kind == Kind::Matrix || node.chance(30)) return linear_algebra(node, type, depth - 1);
  const auto next = [&] { return wide_float(node.child(), type, depth - 1); };
  const Value first = next();
  const Word style = node.below(10);
  if (style == 0) return glsl(GLSLstd450Fma, type, {first, next(), next()});
  if (style == 1) {
    const double weight = node.pick({0.0, 0.5, 1.0});
    return glsl(GLSLstd450FMix, type, {first, next(), builder_.real_constant(type, weight)});
  }
  if (style == 2) {
    const double divisor = node.pick({1.0, -1.0, 2.0, 4.0, 0.5});
    return emit(spv::OpFDiv, type, {first, builder_.real_constant(type, divisor)});
  }
  const spv::Op op = node.pick({spv::OpFAdd, spv::OpFSub, spv::OpFMul});
  const Value second = style == 3 ? first : style < 6 ? any_constant(node.child(), type) : next();
  const Value result = emit(op, type, {first, second});
  if (node.option(10)) builder_.decorate(result, spv::DecorationNoContraction);
  return result;
}

Value Generator::linear_algebra(Node& node, Type type, Word depth) {
  const auto next = [&](Type of) { return wide_float(node.child(), of, depth); };
  const Word inner = node.between(2, 3);
  const Type inner_vector = builder_.vector(real_, inner);
  if (type->kind == Kind::Float) {
    return emit(spv::OpDot, type, {next(inner_vector), next(inner_vector)});
  }
  const Word style = node.below(3);
  const Type inner_by_count = builder_.matrix(inner_vector, type->count());
  if (type->kind == Kind::Vector) {
    if (style == 0) return emit(spv::OpVectorTimesScalar, type, {next(type), next(real_)});
    if (style == 1) {
      return emit(spv::OpVectorTimesMatrix, type, {next(inner_vector), next(inner_by_count)});
    }
    return emit(spv::OpMatrixTimesVector, type,
                {next(builder_.matrix(type, inner)), next(inner_vector)});
  }
  const Type column = type->parts[0];
  if (style == 0) return emit(spv::OpMatrixTimesScalar, type, {next(type), next(real_)});
  if (style == 1) {
    return emit(spv::OpOuterProduct, type,
                {next(column), next(builder_.vector(real_, type->count()))});
  }
  return emit(spv::OpMatrixTimesMatrix, type,
              {next(builder_.matrix(column, inner)), next(inner_by_count)});
}

}  // namespace sinter::random
